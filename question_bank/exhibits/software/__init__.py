"""Regression output as each program prints it."""
