"""Measurements of speed and of the verdict's error rates."""
