"""Segments to the files that an analyst takes away."""
