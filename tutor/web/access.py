"""Who may use each route. A route that does not say is open to nobody.

    @blueprint.get("/progress")
    @allow(guests_and_members)
    def overview(): ...

A rule is any function of the visitor; one about a course can read `request.view_args`. Whose row is whose is
checked where the row is loaded, and someone else's is "not found".
"""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Flask, abort, current_app, request
from werkzeug import Response

from tutor.models import User
from tutor.web.sessions import to_sign_in, visitor

Rule = Callable[[User | None], bool]


def anyone(user: User | None) -> bool:
    return True


def guests_and_members(user: User | None) -> bool:
    return user is not None and (not user.is_guest or current_app.config["SETTINGS"].guest_practice)


def members(user: User | None) -> bool:
    return user is not None and not user.is_guest


@dataclass(frozen=True)
class Access:
    rule: Rule
    max_bytes: int | None


def allow[View: Callable[..., object]](rule: Rule, *, max_bytes: int | None = None) -> Callable[[View], View]:
    """`max_bytes` raises the limit on the request's size, for a route that takes a file."""

    def declare(view: View) -> View:
        vars(view)["access"] = Access(rule, max_bytes)
        return view

    return declare


def init_app(app: Flask) -> None:
    app.before_request(_check_access)


def _check_access() -> Response | None:
    if request.endpoint is None:
        return None  # no such route: Flask is about to say so
    access: Access | None = getattr(current_app.view_functions[request.endpoint], "access", None)
    if access is None:
        raise RuntimeError(f"{request.endpoint} must say who may use it, with @allow.")
    # Static files and the health check must not depend on looking anybody up.
    if access.rule is anyone or access.rule(visitor()):
        request.max_content_length = request.max_form_memory_size = access.max_bytes
        return None
    if members(visitor()):
        abort(403)
    return to_sign_in()
