"""What can go wrong in reading or evaluating a formula."""


class ExpressionError(ValueError):
    """Text that cannot be read. `message` is a plain remedy; `position` counts characters from 0."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.position = position


class NoValue(ValueError):
    """A formula has no real value. The text says why, as a clause: "it divides by zero"."""


class Singular(NoValue):
    """No value because something is exactly zero, which may be true of a stray point alone."""


class OutOfReach(NoValue):
    """There may be a value, but it is too large, too small or too blurred for the digits in use."""


class Blurred(OutOfReach):
    """Out of reach only because something cannot be told from zero, so more digits may well help."""
