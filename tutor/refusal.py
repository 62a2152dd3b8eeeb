"""Saying no to a change. A page shows the message and goes back; a command prints it."""


class Refused(Exception):
    """The change was not made. The message says why, for whoever asked."""
