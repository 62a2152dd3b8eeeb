"""A simulated class sits an exam, and then practises, on the real server. See docs/speed.md."""
