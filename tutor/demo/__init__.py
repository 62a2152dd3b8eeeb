"""A simulated class, put through the same functions as a real one."""
