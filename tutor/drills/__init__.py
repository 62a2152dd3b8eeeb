"""Practice: problems from one skill or from all, with hints, solutions and as many tries as it takes."""
