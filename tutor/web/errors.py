"""Error pages that say what happened and what to do next."""

from contextlib import suppress
from typing import Any

from flask import Flask, Response, current_app, render_template, request
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from werkzeug.exceptions import HTTPException

from tutor.db import db
from tutor.logs import describe
from tutor.web import audit, outages

_PAGES = {
    400: ("That request could not be read", "Go back, reload the page and try again."),
    403: ("This page is not for your account", "If you have another account, sign in with that one."),
    404: ("There is no such page", "Check the address. Work can be opened only by the person who did it."),
    405: ("That address cannot be opened directly", "Go back and use the button on the page."),
    413: ("That is too much to send", "The limit here is {limit}. Go back and send less."),
    429: ("That has been tried too often", "Wait a few minutes, then try again."),
    500: ("Something went wrong on our side", "Your earlier work is safe. Go back and try again."),
}
_AUDITED = (400, 403, 413, 429)


def init_app(app: Flask) -> None:
    app.log_exception = _log_failure  # type: ignore[method-assign, assignment]
    app.register_error_handler(HTTPException, _show)
    app.register_error_handler(CSRFError, _show_stale_form)
    for kind in (SQLAlchemyError, OSError):
        app.register_error_handler(kind, _show_outage)
    app.teardown_appcontext(_close_session)


def _log_failure(failure: Any) -> None:
    """Flask's own line gives the path."""
    current_app.logger.error("%s failed.", audit.route(), exc_info=failure)


def _show(error: HTTPException) -> Response:
    if outages.cause_of(original := getattr(error, "original_exception", None)):
        return _show_outage(original)  # it came after the route had answered
    code = error.code or 500
    if code in _AUDITED:
        audit.record("refused", status=code)
    title, advice = _PAGES.get(code, (error.name, "Go back and try again."))
    advice = advice.format(limit=_size(request.max_content_length or 0))
    if error.description != type(error).description:
        advice = str(error.description)  # the route gave its own
    render = render_template if code < 500 else _render_without_database
    page = render("error.html", code=code, title=title, advice=advice)
    return Response(page, code, error.get_headers())


def _show_stale_form(error: HTTPException) -> Response:
    error.description = "The form was out of date, or cookies are off. Go back, reload and send it again."
    return _show(error)


def _show_outage(error: Any) -> Response:
    if not (cause := outages.cause_of(error)):
        raise error
    current_app.logger.error("%s was turned away. %s", audit.route(), describe(error))
    title = (
        "That may not have been saved" if request.method == "POST" else "This page cannot be shown just now"
    )
    page = _render_without_database(
        "outage.html", code=503, title=title, cause=cause, fields=outages.held_fields()
    )
    return Response(page, 503, {"Retry-After": "5"})


def _render_without_database(name: str, **context: Any) -> str:
    """`render_template` would look up the visitor's course, on a session that may be what failed."""
    return current_app.jinja_env.get_template(name).render(context, visitor=lambda: None)


def _close_session(_error: BaseException | None) -> None:
    """If the connection has gone since its last query, that must not cost the page that is ready."""
    with suppress(DBAPIError):
        db.session.close()


def _size(count: int) -> str:
    return f"{count / 2**20:.0f} MB" if count >= 2**20 else f"{count / 2**10:.0f} KB"
