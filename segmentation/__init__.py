"""Customer segmentation that says whether the segments are real."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from segmentation.analysis import Analysis, Study, analyze
    from segmentation.errors import InputError
    from segmentation.model import Model
    from segmentation.reading import read_file, read_table
    from segmentation.scoring import score
    from segmentation.settings import Settings

__all__ = ["Analysis", "InputError", "Model", "Settings", "Study", "analyze", "read_file", "read_table", "score"]

_HOMES = {
    "Analysis": "analysis",
    "Study": "analysis",
    "analyze": "analysis",
    "InputError": "errors",
    "Model": "model",
    "read_file": "reading",
    "read_table": "reading",
    "score": "scoring",
    "Settings": "settings",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `segmentation --help` loads nothing heavy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'segmentation' has no attribute {name!r}")
    return getattr(import_module(f"segmentation.{_HOMES[name]}"), name)
