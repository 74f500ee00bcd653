"""What sets each segment apart, and a name proposed from it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from segmentation.features import Features
from segmentation.table.orders import RFM

# In standard deviations from the mean: less is no trait, and more is "very".
_NOTABLE, _VERY = 0.3, 1.5
_LONGEST_NAME = 44
# Words for an order log's inputs, from very low to very high.
_ORDER_WORDS = dict(
    zip(
        RFM,
        [
            ("very recent", "recent", "lapsed", "long lapsed"),
            ("rare", "occasional", "frequent", "very frequent"),
            ("very low spend", "low spend", "high spend", "top spend"),
        ],
        strict=True,
    )
)


@dataclass(frozen=True)
class Vocabulary:
    """Turns centres into words. `mean` and `deviation` are those of the matrix columns."""

    features: Features
    mean: np.ndarray
    deviation: np.ndarray
    order_log: bool

    def z_scores(self, centres: np.ndarray) -> np.ndarray:
        varies = self.deviation > 1e-12 * np.abs(self.mean)
        return (centres - self.mean) / np.where(varies, self.deviation, np.inf)

    def traits(self, centres: np.ndarray, most: int = 3) -> list[list[str]]:
        """For each segment, its most distinctive inputs in words, strongest first."""
        return [self._traits(z, most) for z in self.z_scores(centres)]

    def names(self, centres: np.ndarray) -> list[str]:
        """Two traits where they fit, and more where two segments would share a name."""
        traits = self.traits(centres, most=4)
        lengths = [2 if len(", ".join(each[:2])) <= _LONGEST_NAME else 1 for each in traits]
        for _ in range(3):
            said = [frozenset(each[:length]) for each, length in zip(traits, lengths, strict=True)]
            lengths = [length + (said.count(words) > 1) for words, length in zip(said, lengths, strict=True)]
        names = [", ".join(each[:length]) or "near average" for each, length in zip(traits, lengths, strict=True)]
        names = [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]
        return [name[0].upper() + name[1:] for name in names]

    def _traits(self, z: np.ndarray, most: int) -> list[str]:
        words: dict[str, str] = {}
        owners = self.features.owners
        for column in np.argsort(-np.abs(z).round(6), kind="stable"):
            if abs(z[column]) < _NOTABLE or len(words) == most:
                break
            # Of a category, say what a segment is, not what it is not.
            if z[column] > 0 or owners.count(owners[column]) == 1:
                words.setdefault(owners[column], self._word(column, z[column]))
        return list(words.values())

    def _word(self, column: int, z: float) -> str:
        name, level = self.features.names[column], int(np.searchsorted([-_VERY, 0, _VERY], z))
        if not self.features.quantity[column]:
            return name if z > 0 else f"not {name}"
        if self.order_log and name in _ORDER_WORDS:
            return _ORDER_WORDS[name][level]
        return f"{('very low', 'low', 'high', 'very high')[level]} {name}"
