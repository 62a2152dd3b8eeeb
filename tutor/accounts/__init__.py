"""Signing up and in, passwords, and one-time links."""
