"""What the pages on the way in from an LMS share."""

from functools import partial

from flask import Blueprint, Response, g
from flask.typing import ResponseReturnValue

from tutor.db import db
from tutor.lti.errors import CallFailed, NoEntry
from tutor.web.pages import page_in

page = partial(page_in, "lti")


def entrance(name: str, prefix: str) -> Blueprint:
    blueprint = Blueprint(name, __name__, url_prefix=prefix, template_folder="../templates")

    @blueprint.after_request
    def _stay_with_the_lms(response: Response) -> Response:
        g.may_be_framed = True
        response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"  # a dialog reports to its opener
        return response

    @blueprint.errorhandler(NoEntry)
    def _refuse(refusal: NoEntry) -> ResponseReturnValue:
        db.session.rollback()
        return page("refusal", 400, title=refusal.title, advice=refusal.advice)

    @blueprint.errorhandler(CallFailed)
    def _explain(failure: CallFailed) -> ResponseReturnValue:
        return _refuse(NoEntry("The LMS could not be registered", str(failure)))

    return blueprint
