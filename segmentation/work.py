"""Spreads independent jobs over the cores, and reports progress."""
