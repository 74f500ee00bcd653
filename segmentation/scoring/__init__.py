"""A saved model, applied to another file."""

from segmentation.model import Renumbering, keep_numbers
from segmentation.scoring.drift import Drift, Movement
from segmentation.scoring.scores import Scores, score

__all__ = ["Drift", "Movement", "Renumbering", "Scores", "keep_numbers", "score"]
