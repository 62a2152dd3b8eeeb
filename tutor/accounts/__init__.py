"""Signing up and in, passwords, two-step sign-in, and one-time links."""
