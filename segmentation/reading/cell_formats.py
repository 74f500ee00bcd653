"""The two Excel formats that change what a number says, and that calamine does not report: 37.7% and 007."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

BUILT_IN = {"9": "0%", "10": "0.00%"}
LITERALS = re.compile(r'"[^"]*"|[\\_*].')  # a percent sign that is only printed does not scale the number


@dataclass(frozen=True)
class Shown:
    """A number as its cell shows it."""

    value: str
    number: float


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def apply_formats(data: bytes, sheet: str, rows: list[list[Any]]) -> None:
    """Replace each percentage and zero-padded number in `rows` by what its cell shows."""
    for row, column, code in _formatted_cells(data, sheet):
        if row < len(rows) and column < len(rows[row]) and type(cell := rows[row][column]) in (int, float):
            if "%" in code:
                points = f"{cell * 100:.15g}"
                rows[row][column] = Shown(points + "%", float(points))
            elif cell >= 0 and cell % 1 == 0:
                rows[row][column] = Shown(str(int(cell)).zfill(len(code)), cell)


def _formatted_cells(data: bytes, sheet: str) -> Iterator[tuple[int, int, str]]:
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/styles.xml" not in archive.namelist() or not (codes := _codes(archive)):
            return
        styles = b"|".join(codes)
        cells = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*? s="(' + styles + rb')"')
        for cell in cells.finditer(archive.read(_path(archive, sheet))):
            yield int(cell[2]) - 1, column_number(cell[1]) - 1, codes[cell[3]]


def _codes(archive: zipfile.ZipFile) -> dict[bytes, str]:
    """The format of each style that is a percentage or pads with zeros."""
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    known = BUILT_IN | custom
    codes = [LITERALS.sub("", known.get(each.get("numFmtId"), "")) for each in styles.iterfind("{*}cellXfs/{*}xf")]
    return {b"%d" % style: code for style, code in enumerate(codes) if "%" in code or re.fullmatch("00+", code)}


def _path(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    (entry,) = (each for each in sheets if each.get("name") == sheet)
    (link,) = (value for key, value in entry.items() if key.endswith("}id"))
    targets = {each.get("Id"): each for each in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    return posixpath.join("xl", targets[link].attrib["Target"]).lstrip("/")
