"""Plots: frozen as a few numbers, described in words from those, and drawn only when fetched."""
