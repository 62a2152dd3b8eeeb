"""Regrades: what one changes, its stages, and its passes through the sittings."""
