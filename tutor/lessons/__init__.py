"""Lessons on each skill, and explorers to play with. They hold no keys, and are open to anyone."""
