"""Being shown inside a learning management system's page: who may do that, and cookies that last there."""

from typing import Any

import sqlalchemy as sa
from flask import Flask, Response, current_app, g, has_request_context, request, session
from flask.sessions import SecureCookieSessionInterface

from tutor.db import db
from tutor.models import Platform

_FOR_FRAMES = "-framed"  # after the usual cookie's name


def is_framed() -> bool:
    """Browsers say so only over https, or to their own machine: just where a frame's cookie could be kept."""
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def cookie_options(*, framed: bool) -> dict[str, Any]:
    """A frame's cookie is partitioned: the browser sends it only under the site that it was set under."""
    secure = framed or current_app.config["SESSION_COOKIE_SECURE"]
    return {"samesite": "None" if framed else "Lax", "secure": secure, "partitioned": framed}


def frame_ancestors(response: Response) -> str:
    """The content policy's list. Only a page that may be in a frame costs a query."""
    if "frame_origins" in g:
        return " ".join(g.frame_origins)
    if response.mimetype != "text/html" or not (is_framed() or "may_be_framed" in g or "from_lms" in session):
        return "'none'"
    if response.status_code < 500:  # the database may be what failed: the last list will do
        origins = {origin for each in db.session.scalars(sa.select(Platform.origins)) for origin in each}
        current_app.extensions["frame_origins"] = " ".join(sorted(origins))
    return current_app.extensions.get("frame_origins") or "'none'"


class FrameAwareSessions(SecureCookieSessionInterface):
    """The usual cookie is never sent inside another site's frame, so frames have one of their own."""

    def get_cookie_name(self, app: Flask) -> str:
        return super().get_cookie_name(app) + (_FOR_FRAMES if self._is_frames(app) else "")

    def get_cookie_samesite(self, app: Flask) -> str:
        return str(cookie_options(framed=self._is_frames(app))["samesite"])

    def get_cookie_secure(self, app: Flask) -> bool:
        return bool(cookie_options(framed=self._is_frames(app))["secure"])

    def get_cookie_partitioned(self, app: Flask) -> bool:
        return self._is_frames(app)

    def _is_frames(self, app: Flask) -> bool:
        usual = super().get_cookie_name(app)
        if not has_request_context() or usual in request.cookies:
            return False
        return usual + _FOR_FRAMES in request.cookies or is_framed()
