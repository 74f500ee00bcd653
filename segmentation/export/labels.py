"""Customer lists as CSV, in the separator and decimal mark of the file that they came from."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterable
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from segmentation.errors import InputError
from segmentation.reading import Sheet
from segmentation.table import Customers, as_labels
from segmentation.table.values import storage_of

# A spreadsheet runs text that starts like this, unless the whole of it is a signed number or amount.
_FORMULA = r"^ *[=@+\-\t\r]"
_SIGNED_NUMBER = r"^ *[+\-][\p{Sc} ]*([\d.,' \x{a0}\x{202f}]+([eE][+\-]?\d+)?)?[\p{Sc}% ]*$"


def labels_table(sheet: Sheet, customers: Customers, details: pd.DataFrame) -> pd.DataFrame:
    """Every row with its cells as typed, or every customer of an order log, and then our columns."""
    theirs = customers.frame if customers.settings.orders else sheet.cells
    added = {name: customers.frame[name] for name in customers.added if name not in theirs}
    theirs = pd.concat([theirs, pd.DataFrame(added)], axis=1) if added else theirs
    ours = details.reset_index(drop=True).round({"clarity": 3})
    return pd.concat([theirs, ours.rename(columns=lambda name: _unused(name, theirs.columns))], axis=1)


def _unused(name: str, taken: Iterable[str]) -> str:
    taken = {other.lower() for other in taken}
    return name if name not in taken else next(f"{name}_{n}" for n in count(2) if f"{name}_{n}" not in taken)


def identities(sheet: Sheet, customers: Customers) -> pd.Series:
    """The ID as it was typed, or else the row's number."""
    name = customers.id_column
    if name is None:
        return pd.Series(np.arange(1, len(customers.frame) + 1), name="row")
    return (
        as_labels(customers.frame[name]) if customers.settings.orders or name not in sheet.cells else sheet.cells[name]
    )


def campaign_table(
    sheet: Sheet, customers: Customers, details: pd.DataFrame, segments: Iterable[int], control: float, seed: int
) -> pd.DataFrame:
    """The chosen segments' customers. `control` is the share of each that is drawn to be left alone."""
    labels, segments = details["segment"].fillna(0).to_numpy(int), sorted(set(segments))
    if not segments or not set(segments) <= set(range(1, labels.max() + 1)):
        raise InputError(f"A campaign needs segment numbers from 1 to {labels.max()}, but got {segments or 'none'}.")
    if not 0 <= control < 1:
        raise InputError(f"The control group's share must be at least 0 and below 1, but got {control}.")
    ids = identities(sheet, customers)
    ours = {"segment_name": details["segment_name"].array}
    if control:
        held = np.zeros(len(labels), bool)
        for segment in segments:
            members = np.random.default_rng([seed, segment]).permutation(np.flatnonzero(labels == segment))
            held[members[: round(control * len(members))]] = True
        ours["group"] = pd.Categorical.from_codes(held.astype(int), ["campaign", "control"])
    table = ids.to_frame().assign(**{_unused(name, [str(ids.name)]): values for name, values in ours.items()})
    return table[np.isin(labels, segments)]


def to_csv(table: pd.DataFrame, sheet: Sheet) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    names = _as_text(pa.array(map(str, table.columns), pa.large_string())).to_pylist()
    texts = pa.table([_column(table[name], sheet.decimal) for name in table], names=names)
    try:
        return _write(texts, sheet.separator, "none")
    except pa.ArrowInvalid:  # some cell needs quotes, and Arrow quotes all or none
        return _write(texts, sheet.separator, "needed")


def _write(texts: pa.Table, separator: str, quoting: str) -> bytes:
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    options = pa.csv.WriteOptions(delimiter=separator, quoting_style=quoting, quoting_header=quoting, batch_size=20_000)
    pa.csv.write_csv(texts, file, options)
    return file.getvalue()


def _column(cells: pd.Series, decimal: str) -> pa.Array:
    if storage_of(cells) != "number" or isinstance(cells.dtype, pd.CategoricalDtype):
        return _as_text(pa.array(cells if cells.dtype == "str" else as_labels(cells)).cast(pa.large_string()))
    # Sums of prices end in float dust, such as 4310.000000000001.
    texts = pa.array(cells.round(9)).cast(pa.large_string())
    return texts if decimal == "." else pc.replace_substring(texts, ".", decimal)


def _as_text(texts: pa.Array) -> pa.Array:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
