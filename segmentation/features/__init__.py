"""From customers to the matrix that is clustered: fitted once, saved in the model and reused by scoring."""

from segmentation.features.fit import Features, fit_features
from segmentation.features.preparation import Preparation
from segmentation.features.scalings import SCALINGS

__all__ = ["SCALINGS", "Features", "Preparation", "fit_features"]
