"""Compiles the kernels and loads the libraries ahead of the first real analysis."""

from __future__ import annotations

import numpy as np
import pandas as pd

from segmentation.analysis.study import analyze


def warm_up() -> None:
    rng = np.random.default_rng(0)
    analyze(pd.DataFrame(rng.normal(size=(120, 2)), columns=["spend", "visits"]), k=2, max_k=3, restarts=2)
