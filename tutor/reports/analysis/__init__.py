"""How a quiz and its questions performed."""
