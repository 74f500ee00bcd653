"""Seeded tests over many files: any dialect reads back the same, and no damage gives a traceback."""

import csv
import gzip
import io
import random
import zipfile

import numpy as np
import pandas as pd
import pytest

from segmentation.errors import InputError
from segmentation.reading import read_file

CITIES = ["Zürich", "São Paulo", "Paris, TX", 'The "Hub"', "a;b|c", "two\nlines", "NA", "=1+1"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d %H:%M"]


def customers(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([5, 30, 150]))
    frame = pd.DataFrame(
        {
            "id": [f"{i:05}" for i in range(rows)],
            "city": rng.choice(CITIES, rows),
            "joined": np.datetime64("2020-01-01", "us") + rng.integers(0, 1500, rows).astype("timedelta64[D]"),
            "spend": rng.integers(-100_000, 900_000_000, rows) / 100,
            "visits": rng.integers(0, 50, rows),
        }
    )
    for name in ("city", "joined", "spend"):
        frame[name] = frame[name].mask(rng.random(rows) < 0.15)
    # One row that can be read in only one way, so that no question arises.
    frame.loc[int(rng.integers(rows)), ["city", "joined", "spend"]] = ["Oslo", pd.Timestamp(2021, 3, 25), 12.25]
    return frame[list(rng.permutation(frame.columns))]


def in_a_dialect(frame, seed):
    pick = random.Random(seed).choice
    group, point = pick([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ","), ("'", ".")])
    money, negative = pick(["{}", "${}", "{} €", " {} "]), pick(["-{}", "({})"])
    blank, date_format = pick(["", " ", "N/A", "#N/A", "NULL"]), pick(DATE_FORMATS)

    def spell(value):
        if pd.isna(value):
            return blank
        if isinstance(value, float):
            text = money.format(f"{abs(value):,.2f}".translate({ord(","): group, ord("."): point}))
            return negative.format(text.strip()) if value < 0 else text
        return value.strftime(date_format) if isinstance(value, pd.Timestamp) else str(value)

    body = [[spell(value) for value in row] for row in frame.itertuples(index=False)]
    above = pick([[], [["Customer report"], []], [["Exported", "2024-01-31"], ["By", "Sales"]]])
    below = pick([[], [[], ["Source: CRM"]], [[""] * 5] * 3])
    trailing = pick([[], [""]])
    text = io.StringIO()
    quoting = pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=pick(",;\t|"), quoting=quoting, lineterminator=pick(["\n", "\r\n"]))
    writer.writerows([*above, *(row + trailing for row in [[pick(["", " "]) + name for name in frame], *body]), *below])
    return pick([bytes, gzip.compress])(text.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))), body


def saved(frame, write):
    write(frame, data := io.BytesIO(), index=False)
    return data.getvalue()


@pytest.mark.parametrize("seed", range(60))
def test_any_dialect_reads_back_the_same(seed):
    frame = customers(seed)
    data, typed = in_a_dialect(frame, seed)
    sheet = read_file(data)
    pd.testing.assert_frame_equal(sheet.frame, frame, check_exact=True)
    assert sheet.cells.to_numpy().tolist() == typed
    pd.testing.assert_frame_equal(read_file(data, sheet.decided).frame, frame)


@pytest.mark.parametrize("write", [pd.DataFrame.to_excel, pd.DataFrame.to_parquet])
@pytest.mark.parametrize("seed", range(3))
def test_excel_and_parquet_read_back_the_same(seed, write):
    frame = customers(seed).replace("=1+1", "Rome")  # the writer would make a formula of it
    pd.testing.assert_frame_equal(read_file(saved(frame, write)).frame, frame, check_exact=True)


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 2, 10])):
        at = rng.randrange(len(data) + 1)
        pieces = [b"", b'"', b"\n", b"\r", b",", b";", b"9" * 9, b"e", b"Z", b"-", rng.randbytes(1), data[at // 2 : at]]
        data[at : at + rng.choice([0, 1, 1, 1, 20, 400])] = rng.choice(pieces)
    return bytes(data)


def damaged(seed):
    rng = random.Random(seed)
    frame = customers(seed).head(rng.choice([2, 12]))
    if seed % 4 < 2:
        return mutate(in_a_dialect(frame, seed)[0], rng)
    if seed % 4 == 2:
        data = bytearray(saved(frame, pd.DataFrame.to_parquet))
        data[rng.randrange(len(data))] = rng.randrange(256)
        return rng.choice([bytes(data), mutate(data, rng)])
    book = saved(frame, pd.DataFrame.to_excel)
    # Damage to the zip fails its checksum, so the parts inside are damaged too.
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(data := io.BytesIO(), "w") as new:
        part = rng.choice(["xl/worksheets/sheet1.xml", rng.choice(old.namelist())])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), rng) if name == part else old.read(name))
    return rng.choice([data.getvalue(), data.getvalue(), mutate(book, rng)])


def is_read(data):
    try:
        sheet = read_file(data)
    except InputError:
        return False
    assert sheet.cells.shape == sheet.frame.shape
    assert sheet.to_dict()["rows"] > 0
    return True


def test_a_damaged_file_gives_a_table_or_a_message():
    assert {is_read(damaged(seed)) for seed in range(120)} == {True, False}
