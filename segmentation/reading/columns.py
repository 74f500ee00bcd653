"""Cells become typed columns. What one column leaves open, the rest of the file may settle; if not, we ask."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from segmentation.errors import InputError
from segmentation.reading import dates
from segmentation.reading.readings import EXACT_INTEGERS, Readings, as_text, read_column
from segmentation.reading.sheet import Grid, Question
from segmentation.settings import Reading
from segmentation.wording import count, listing

Result = TypeVar("Result")
MEANINGS = {
    ".": "a decimal point",
    ",": "a decimal comma",
    "dmy": "the day first",
    "mdy": "the month first",
    "ymd": "the year first",
}


@dataclass(frozen=True)
class Typed:
    frame: pd.DataFrame
    decided: Reading
    notes: tuple[str, ...]
    questions: tuple[Question, ...]


def type_columns(grid: Grid, reading: Reading) -> Typed:
    names = grid.cells.column_names
    if unknown := [f'"{name}"' for name in reading.types if name not in names]:
        raise InputError(f"A type is set for {listing(unknown)}, but the columns are {listing(names)}. Check the name.")
    stored = [None] * len(names) if grid.stored is None else grid.stored.columns
    wanted = map(reading.types.get, names)
    found = dict(zip(names, _each(read_column, names, grid.cells.columns, stored, wanted), strict=True))
    given: dict[str, str | None] = {"number": reading.decimal, "date": reading.date_order}
    proven = {kind: {_only_way(way) for way in found.values() if way.kind == kind} - {""} for kind in given}

    ways, types, notes, questions = {}, {}, list[str](), []
    settled: dict[tuple[str, str], list[str]] = {}
    used: dict[str, list[str]] = {"number": [], "date": []}
    for name, column in found.items():
        way, reason = None, ""
        if column.kind != "text":
            way, reason = _settle(column, given[column.kind], proven[column.kind], grid.decided.separator)
            if way is None:
                questions.append(_ask(name, column))
        ways[name], types[name] = way, "text" if way is None else column.kind
        if way:
            used[column.kind].append(way)
        if way and reason:
            settled.setdefault((way, reason), []).append(f'"{name}"')

    # Popped, to let go of each column's other readings as soon as it is done.
    finished = _each(lambda name: _finish(name, found.pop(name), ways[name], grid.cells[name]), names)
    columns = {name: values for name, (values, _) in zip(names, finished, strict=True)}
    notes += [note for _, own in finished for note in own]
    notes += [f"Read {listing(which)} with {MEANINGS[way]}, {reason}." for (way, reason), which in settled.items()]

    frame = pd.DataFrame(columns, copy=False)
    frame.attrs["questions"] = {each.column: {"kind": each.kind, "message": each.message} for each in questions}
    usual = {kind: given[kind] or max(seen, key=seen.count, default=None) for kind, seen in used.items()}
    decided = grid.decided.but(decimal=usual["number"], date_order=usual["date"], types=types)
    return Typed(frame, decided, tuple(notes), tuple(questions))


def _each(do: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    """Not `work.spread`, which lists the BLAS libraries once, and would do so here before SciPy's is loaded."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow works on a column without the interpreter's lock
        return list(pool.map(do, *arguments))


def _finish(
    name: str, column: Readings, way: str | None, cells: pa.ChunkedArray
) -> tuple[pd.Series | np.ndarray, list[str]]:
    """The column as it goes into the frame, and the notes on it."""
    notes = list(column.notes)
    if way is None:
        return as_text(cells), notes
    values = column.values[way] if column.rows is None else column.values[way][column.rows]
    values = _finite(name, values, notes) if values.dtype.kind == "f" else values
    return np.require(values, requirements="W"), notes  # Arrow's are read-only


def _only_way(column: Readings) -> str:
    return next(iter(column.values)) if len(column.values) == 1 else ""


def _settle(column: Readings, given: str | None, proven: set[str], separator: str | None) -> tuple[str | None, str]:
    """The way to read the column, or None if it is open, and the reason if that is worth a note."""
    if len(column.values) == 1:
        way = _only_way(column)
        overruled = given and way and way != given
        return way, f"because the cells do not fit {MEANINGS[given]}" if given and overruled else ""
    if given in column.values:
        return given, ""
    if len(proven) == 1 and (way := next(iter(proven))) in column.values:
        return way, "as in the file's other columns"
    if not proven and separator == "," and column.kind == "number" and "," not in _example(column)[0]:
        return ".", "as is usual in a comma-separated file"
    return column.hint, "going by the way the cells are written"


def _example(column: Readings) -> tuple[str, int]:
    """The first cell whose readings differ, and its place."""
    first, *others = column.values.values()
    differs = np.any([(first != other) & ~(pd.isna(first) & pd.isna(other)) for other in others], axis=0)
    both = differs & ~np.any([pd.isna(values) for values in column.values.values()], axis=0)
    at = int(np.argmax(both if both.any() else differs))
    assert column.texts is not None
    return column.texts[at].as_py(), at


def _ask(name: str, column: Readings) -> Question:
    cell, at = _example(column)
    is_number = column.kind == "number"
    options = {
        way: "blank" if pd.isna(values[at]) else f"{values[at]:.15g}" if is_number else dates.spell(values[at])
        for way, values in column.values.items()
    }
    flag, option = ("--decimal", "decimal") if is_number else ("--date-order", "date_order")
    answers = listing([f'{flag} "{way}" for {meaning}' for way, meaning in options.items()], "or")
    return Question(
        column=name,
        setting="decimal" if is_number else "date_order",
        text=f'In "{name}", does {cell} mean {listing(options.values(), "or")}?',
        options=options,
        kind="number" if is_number else "date",
        message=f'"{name}" holds {cell}, and nothing in the file says whether that is '
        f"{listing(options.values(), 'or')}. Give {answers} "
        f'(in Python, read_table(..., {option}="{next(iter(options))}")).',
    )


def _finite(name: str, values: np.ndarray, notes: list[str]) -> np.ndarray:
    """Floats with infinities as blanks, or integers where that loses nothing."""
    if infinite := int(np.isinf(values).sum()):
        notes.append(f'"{name}" has {count(infinite, "infinite value")}. These count as blank.')
        return np.where(np.isinf(values), np.nan, values)
    for part in (values[:100], values):
        if not ((np.floor(part) == part) & (np.abs(part) < EXACT_INTEGERS)).all():
            return values
    return values.astype(np.int64)
