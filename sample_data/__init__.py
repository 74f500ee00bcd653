"""Synthetic customer files to try the workbench on."""
