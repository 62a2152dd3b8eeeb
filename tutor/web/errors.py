"""Error pages that say what happened and what to do next."""

from typing import Any

from flask import Flask, Response, current_app, g, render_template, request
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from tutor.logs import describe
from tutor.web import audit

_PAGES = {
    400: ("That request could not be read", "Go back, reload the page and try again."),
    403: ("This page is not for your account", "If you have another account, sign in with that one."),
    404: ("There is no such page", "Check the address. Work can be opened only by the person who did it."),
    405: ("That address cannot be opened directly", "Go back and use the button on the page."),
    413: ("That is too much to send", "The limit here is {limit}. Go back and send less."),
    429: ("That has been tried too often", "Wait a few minutes, then try again."),
    500: ("Something went wrong on our side", "Your earlier work is safe. Go back and try again."),
    503: ("The site cannot reach its records", "Your earlier work is safe. Try again in a moment."),
}


_AUDITED = (400, 403, 413, 429)


def init_app(app: Flask) -> None:
    app.log_exception = _log_failure  # type: ignore[method-assign, assignment]
    app.register_error_handler(HTTPException, _show)
    app.register_error_handler(CSRFError, _show_stale_form)
    app.register_error_handler(OperationalError, _show_outage)


def _log_failure(failure: Any) -> None:
    """Flask's own line gives the path."""
    current_app.logger.error("%s failed.", audit.route(), exc_info=failure)


def _show(error: HTTPException) -> Response:
    code = error.code or 500
    if code in _AUDITED:
        audit.record("refused", status=code)
    title, advice = _PAGES.get(code, (error.name, "Go back and try again."))
    advice = advice.format(limit=_size(request.max_content_length or 0))
    if error.description != type(error).description:
        advice = str(error.description)  # the route gave its own
    if code >= 500:
        g.user = None  # the page must not need the database, which may be what failed
    page = render_template("error.html", code=code, title=title, advice=advice)
    return Response(page, code, error.get_headers())


def _show_stale_form(error: HTTPException) -> Response:
    error.description = "The form was out of date, or cookies are off. Go back, reload and send it again."
    return _show(error)


def _show_outage(error: OperationalError) -> Response:
    current_app.logger.error("The database failed: %s", describe(error))
    return _show(ServiceUnavailable(retry_after=5))


def _size(count: int) -> str:
    return f"{count / 2**20:.0f} MB" if count >= 2**20 else f"{count / 2**10:.0f} KB"
