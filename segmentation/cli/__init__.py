"""The `segmentation` command. Heavy modules are imported inside the commands, so that `--help` is instant."""

from __future__ import annotations

import io
import sys

import typer

from segmentation.cli import others, run
from segmentation.errors import InputError

app = typer.Typer(
    help="Customer segmentation that says whether the segments are real.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (run.run, others.inspect, others.score, others.sql):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a column name's letters
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
