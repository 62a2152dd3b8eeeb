"""What authors write in any content file: formulas, text with placeholders, and random parameters."""
