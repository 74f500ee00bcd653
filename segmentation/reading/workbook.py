"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import io
import re
import zipfile
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from segmentation.errors import InputError
from segmentation.reading import limits
from segmentation.reading.cell_formats import Shown, apply_formats, column_number
from segmentation.reading.header import HEAD_ROWS, find_header
from segmentation.reading.layout import lay_out
from segmentation.reading.sheet import Grid
from segmentation.settings import Reading
from segmentation.wording import listing

ROW_NUMBER = re.compile(rb'row r="(\d{1,12})"')
FAR_COLUMN = re.compile(rb'c r="([A-Z]{2,7})\d+"[^>]*[^/>]>')  # past Z, and not merely formatted
SCAN_STEP = 1 << 24
EXACT_BELOW = 1e21  # whole numbers are spelled out up to here, so that a long ID is not shown as 1e+18


def check_extent(archive: zipfile.ZipFile) -> None:
    """calamine reserves the whole rectangle up to the farthest cell, and ends the process if it cannot."""
    for name in archive.namelist():
        if not re.search(r"worksheets/[^/]*\.xml$", name):
            continue
        rows, columns = 1, 26
        with archive.open(name) as stream:
            tail = b""
            while step := stream.read(SCAN_STEP):
                text, tail = tail + step, step[-200:]
                rows = max([rows, *map(int, ROW_NUMBER.findall(text))])
                columns = max([columns, *map(column_number, set(FAR_COLUMN.findall(text)))])
                limits.check_shape(rows, columns, workbook=True)


def read_workbook(data: bytes, reading: Reading) -> Grid:
    try:
        sheets, chosen, rows = _open(data, reading.sheet)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine's Rust code is not an Exception
        raise InputError(
            "This file cannot be opened as a workbook: it is damaged, locked with a password, or another kind of "
            "document. Save the table again as .xlsx or CSV, without a password."
        ) from None
    head = [[_text(cell) for cell in row] for row in rows[: (reading.header_row or 0) + HEAD_ROWS]]
    header = find_header(head, reading.header_row)
    columns = list(zip_longest(*rows[header.body :]))
    cells = [pa.chunked_array([[_text(cell) or None for cell in column]], pa.string()) for column in columns]
    stored = [pa.array([_number(cell) for cell in column], pa.float64()) for column in columns]
    grid = lay_out(header, cells, stored)
    choice = (f'Read the sheet "{chosen}", one of {len(sheets)}.',) if len(sheets) > 1 else ()
    return replace(grid, decided=grid.decided.but(sheet=chosen), notes=choice + grid.notes, sheets=sheets)


def _open(data: bytes, wanted: str | None) -> tuple[tuple[str, ...], str, list[list[Any]]]:
    """The sheets' names, and the name and rows of the chosen sheet or else of the fullest visible one."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    if wanted is not None and wanted not in names:
        choices = listing([f'"{name}"' for name in names], "or")
        raise InputError(f'The workbook has no sheet named "{wanted}". Choose {choices}.')
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    candidates = [wanted] if wanted is not None else visible or names
    name, rows = max(((name, _rows(book, name)) for name in candidates), key=lambda pair: _filled(pair[1]))
    apply_formats(data, name, rows)
    return names, name, rows


def _rows(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    limits.check_shape(last_row + 1, last_column + 1, workbook=True)
    return sheet.to_python(skip_empty_area=False, preserve_errors=True)


def _filled(rows: list[list[Any]]) -> int:
    return sum(len(row) - row.count("") for row in rows)


def _number(cell: Any) -> float | None:
    return float(cell) if type(cell) in (float, int) else cell.number if type(cell) is Shown else None


def _text(cell: Any) -> str:
    if type(cell) is float:
        return str(int(cell)) if cell.is_integer() and abs(cell) < EXACT_BELOW else repr(cell)
    if type(cell) is bool:
        return str(cell).upper()
    return str(getattr(cell, "value", cell))  # an error such as #N/A and a Shown number hold their text there
