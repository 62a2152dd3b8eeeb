"""A line in the log for each event that matters to security."""

import logging

from flask import g, has_request_context, request

_log = logging.getLogger("tutor.audit")


def record(event: str, **numbers: int | None) -> None:
    """Takes only numbers, so that nothing that was typed can get in."""
    details: dict[str, object] = dict(numbers)
    if has_request_context():
        # vars(), since reading the id of an expired row would need the database.
        details |= {"by": (user := g.get("user")) and vars(user).get("id"), "address": request.remote_addr}
        details["route"] = route()
    _log.info(" ".join([event, *(f"{name}={value}" for name, value in details.items() if value is not None)]))


def route() -> str:
    """The pattern rather than the path, which may hold a one-time link or a code."""
    return f"{request.method}:{request.url_rule}" if request.url_rule else "none"
