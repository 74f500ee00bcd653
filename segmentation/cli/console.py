"""What the commands print. Users' text is never read as markup or as terminal codes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from segmentation.work import watching

if TYPE_CHECKING:
    import pandas as pd


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(text: str, style: str | None = None) -> None:
    console = _console()
    console.print(_printable(text), style=style, soft_wrap=not console.is_terminal)


def show(frame: pd.DataFrame) -> None:
    table = Table(box=None, pad_edge=False)
    for title in frame.columns:
        table.add_column(_printable(title), overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(_printable, row))
    _console().print(table)


@contextmanager
def progress() -> Iterator[None]:
    """A bar on a terminal; elsewhere, a line on standard error as each task starts."""
    console, started = Console(stderr=True), set()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        line = bar.add_task("Starting", total=1)

        def advance(task: str, share_done: float) -> None:
            bar.update(line, description=task, completed=min(share_done, 0.99))
            if not console.is_terminal and task not in started:
                started.add(task)
                console.print(f"{task}...", markup=False, highlight=False)

        with watching(advance):
            yield
