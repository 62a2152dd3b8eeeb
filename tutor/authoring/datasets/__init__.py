"""From an uploaded table to a scenario: choose its columns, measure them, and describe them."""
