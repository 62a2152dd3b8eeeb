"""Instructors' own questions and data. Nothing unverified is drawn from, except in the sandbox."""
