"""Kinds of simulated customer table whose number of separated groups is known; 1 is one population."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Table = tuple[np.ndarray, int]


def _related(rng: Generator, rows: int, columns: int, strength: float = 0.6) -> np.ndarray:
    """Standard normal columns that follow one hidden trait."""
    pull = rng.uniform(0.3, 1, columns) * strength * rng.choice([-1, 1], columns)
    return rng.normal(size=(rows, 1)) * pull + rng.normal(size=(rows, columns)) * np.sqrt(1 - pull**2)


def _groups(rng: Generator, rows: int, columns: int, apart: float = 6.5) -> Table:
    """Two to five round groups of uneven size, the nearest two `apart` deviations from each other."""
    k = int(rng.integers(2, 6))
    while True:
        centres = rng.normal(size=(k, columns))
        distances = np.linalg.norm(centres[:, None] - centres, axis=2)[np.triu_indices(k, 1)]
        if distances.max() < 3 * distances.min():
            break
    sizes = rng.uniform(1, 3, k)
    members = rng.choice(k, rows, p=sizes / sizes.sum())
    return centres[members] * apart / distances.min() + rng.normal(size=(rows, columns)), k


def one_bell(rng: Generator, rows: int) -> Table:
    return _related(rng, rows, int(rng.integers(2, 9)), rng.uniform(0, 0.95)), 1


def one_long_tails(rng: Generator, rows: int) -> Table:
    return np.exp(_related(rng, rows, int(rng.integers(2, 7)))) * rng.lognormal(0, 0.5, (rows, 1)), 1


def one_even(rng: Generator, rows: int) -> Table:
    return rng.random((rows, rng.integers(1, 5))), 1


def one_rounded_prices(rng: Generator, rows: int) -> Table:
    prices = 60 * np.exp(0.6 * _related(rng, rows, int(rng.integers(2, 5))))
    step = rng.choice([1, 10, 25], prices.shape, p=[0.3, 0.4, 0.3])
    return np.round(prices / step) * step, 1


def one_shares(rng: Generator, rows: int) -> Table:
    return rng.dirichlet(rng.uniform(1, 4, rng.integers(3, 8)), rows), 1


def one_banana(rng: Generator, rows: int) -> Table:
    along = rng.normal(size=rows)
    return np.column_stack([along, along**2, along]) + rng.uniform(0.15, 0.5) * rng.normal(size=(rows, 3)), 1


def one_arc(rng: Generator, rows: int) -> Table:
    angle = rng.uniform(0, rng.uniform(1, 2) * np.pi, rows)
    return np.column_stack([np.cos(angle), np.sin(angle)]) + rng.uniform(0.06, 0.2) * rng.normal(size=(rows, 2)), 1


def one_coded_categories(rng: Generator, rows: int) -> Table:
    codes = [rng.choice(n, rows, p=rng.dirichlet(np.full(n, 2))) for n in rng.integers(3, 8, 2)]
    return np.column_stack([_related(rng, rows, 3), *codes]), 1


def one_zero_spikes(rng: Generator, rows: int) -> Table:
    columns = int(rng.integers(2, 6))
    buys = _related(rng, rows, columns) > rng.uniform(-1, 0.3, columns)
    return buys * 80 * np.exp(rng.uniform(0.6, 1.2) * _related(rng, rows, columns)), 1


def one_capped(rng: Generator, rows: int) -> Table:
    return np.clip(_related(rng, rows, int(rng.integers(2, 6)), 0.9), -1.1, 1.1), 1


def one_blunt_survey(rng: Generator, rows: int) -> Table:
    return np.clip(np.round(3.3 + 1.6 * _related(rng, rows, int(rng.integers(4, 13)), 0.9)), 1, 5), 1


def one_product(rng: Generator, rows: int) -> Table:
    months, rate = rng.integers(1, 73, rows), rng.uniform(20, 110, rows)
    return np.column_stack([months, rate, months * rate * rng.normal(1, 0.03, rows)]), 1


def one_forty_columns(rng: Generator, rows: int) -> Table:
    return np.exp(0.5 * _related(rng, rows, 40)), 1


def groups_round(rng: Generator, rows: int) -> Table:
    return _groups(rng, rows, int(rng.integers(2, 9)))


def groups_rounded_prices(rng: Generator, rows: int) -> Table:
    points, k = _groups(rng, rows, int(rng.integers(2, 6)))
    return 5 * np.round((points - points.min(axis=0) + 1) * 1.5), k


def groups_shares(rng: Generator, rows: int) -> Table:
    k = int(rng.integers(2, 6))
    tastes = 1.5 + 14 * np.eye(k, 6)[rng.integers(k, size=rows)]
    spend = rng.gamma(tastes)
    return spend / spend.sum(axis=1, keepdims=True), k


def groups_beside_codes(rng: Generator, rows: int) -> Table:
    points, k = _groups(rng, rows, int(rng.integers(2, 6)))
    return np.column_stack([points, rng.choice(4, rows, p=[0.4, 0.1, 0.15, 0.35])]), k


def groups_forty_columns(rng: Generator, rows: int) -> Table:
    return _groups(rng, rows, 40, apart=7.5)


def groups_crowded(rng: Generator, rows: int) -> Table:
    """Up to 16 groups packed on a plane, so that each has several near neighbours."""
    k = int(rng.integers(6, min(16, rows // 40) + 1))
    centres = np.zeros((1, 2))
    while len(centres) < k:
        new = rng.uniform(-3.2, 3.2, 2) * np.sqrt(k)
        if np.linalg.norm(centres - new, axis=1).min() > 4.8:
            centres = np.vstack([centres, new])
    return centres[rng.integers(k, size=rows)] + rng.normal(size=(rows, 2)), k


def groups_two_levels(rng: Generator, rows: int) -> Table:
    """Close groups, and a few more that lie far away."""
    points, k = _groups(rng, rows, int(rng.integers(2, 5)))
    far = int(rng.integers(1, 4))
    for number in range(far):
        points[number::10] = rng.normal(size=points[number::10].shape) + 40 * (number + 1) * rng.choice([-1, 1])
    return points, k + far


def groups_rings(rng: Generator, rows: int) -> Table:
    angle, radius = rng.uniform(0, 2 * np.pi, rows), rng.choice([1, 3], rows, p=[0.35, 0.65])
    noise = rng.uniform(0.1, 0.25) * rng.normal(size=(rows, 2))
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + noise, 2


def groups_crescents(rng: Generator, rows: int) -> Table:
    angle, side = rng.uniform(0, np.pi, rows), rng.choice([-1, 1], (rows, 1))
    arcs = side * np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return arcs + rng.uniform(0.04, 0.09) * rng.normal(size=(rows, 2)), 2


def faint_close(rng: Generator, rows: int) -> Table:
    return _groups(rng, rows, int(rng.integers(2, 7)), apart=4)


def faint_niche(rng: Generator, rows: int) -> Table:
    """Three rows in a hundred lie six deviations from the rest."""
    points = rng.normal(size=(rows, rng.integers(2, 7)))
    points[rng.choice(rows, round(0.03 * rows), replace=False), 0] += 6
    return points, 2


def faint_idle_columns(rng: Generator, rows: int) -> Table:
    points, k = _groups(rng, rows, 3)
    return np.column_stack([points, rng.normal(size=(rows, 15)), rng.lognormal(0, 0.5, (rows, 15))]), k


FAMILIES: dict[str, Callable[[Generator, int], Table]] = {
    name: draw for name, draw in list(globals().items()) if name.startswith(("one_", "groups_", "faint_"))
}
