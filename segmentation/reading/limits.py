"""The largest table that is read. Each limit is checked before the memory for it is spent."""

import numpy as np

from segmentation.errors import InputError

MOST_BYTES = 2_500_000_000  # 5 million rows of 20 full-precision numbers take 2 GB as text
MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
LONGEST_LINE = 10_000_000  # characters; far more than the most columns need
MOST_CELLS = 500_000_000  # 4 GB once they are numbers
MOST_WORKBOOK_CELLS = 50_000_000  # a workbook's cells, the empty ones too, pass through Python objects


def count_lines(data: bytes) -> int:
    """A third of the time of `bytes.count`, in pieces that stay in the processor's cache."""
    codes, step = np.frombuffer(data, np.uint8), 1 << 18
    return sum(int(np.count_nonzero(codes[at : at + step] == ord("\n"))) for at in range(0, len(codes), step))


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file holds more than {MOST_BYTES / 1e9:g} GB when unpacked, which is the most that can be read. "
            "Export fewer columns or a sample of the customers."
        )


def check_shape(rows: int, columns: int, workbook: bool = False) -> None:
    most_cells = MOST_WORKBOOK_CELLS if workbook else MOST_CELLS
    stray = " Delete any stray cells far from the table, or save the sheet as CSV." if workbook else ""
    for found, most, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, most_cells, "cells"),
    ):
        if found > most:
            raise InputError(
                f"The file has at least {found:,} {noun}, and the most that can be read is {most:,}. "
                f"Export fewer columns or a sample of the customers.{stray}"
            )
