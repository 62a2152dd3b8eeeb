"""The two ways in which dealings with an LMS go wrong."""


class NoEntry(Exception):
    """Shown as a page to whoever was on their way in."""

    def __init__(self, title: str, advice: str = "Go back to your LMS and open the link again.") -> None:
        self.title, self.advice = title, advice


class CallFailed(Exception):
    """The message is for staff. In an outage, no other call to that platform would do better."""

    def __init__(self, message: str, *, is_outage: bool = False) -> None:
        super().__init__(message)
        self.is_outage = is_outage
