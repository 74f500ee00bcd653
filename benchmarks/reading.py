"""`read_table` beside `pandas.read_csv`, on several kinds of clean CSV."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.analysis import continuum, timed
from sample_data.make import order_log, smooth_cloud
from segmentation import read_table

_TURNS = 7


def _tables(seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rng, amounts = np.random.default_rng(seed), continuum(1_000_000, 10, seed)
    yield "Amounts with two decimals", amounts
    yield "Numbers with all their digits", amounts / 7
    yield "Whole numbers", amounts.astype(int)
    yield "Customers: IDs, categories and numbers", smooth_cloud(rng, 1_000_000)
    yield "An order log", order_log(rng, 100_000)
    yield "Many columns", continuum(5_000, 300, seed)
    yield "A small file", smooth_cloud(rng, 6_000)


def measure(seed: int) -> pd.DataFrame:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, table in _tables(seed):
            table.to_csv(path, index=False)
            turns = [(timed(lambda: read_table(path))[0], timed(lambda: pd.read_csv(path))[0]) for _ in range(_TURNS)]
            ours, theirs = np.median(turns, axis=0)
            shape = "{:,} × {}".format(*table.shape)
            rows.append((name, shape, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.1f}"))
    return pd.DataFrame(rows, columns=["File", "Size", "Ours (s)", "pandas (s)", "Ratio"])
