"""The two ways in which these routes end: with a page, or with a change saved and a word about it."""

from typing import Any

from flask import flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm

from tutor.db import db


def page(name: str, /, **context: Any) -> ResponseReturnValue:
    invalid = context.get("error") or any(
        each.errors for each in context.values() if isinstance(each, FlaskForm)
    )
    return render_template(f"courses/{name}.html", **context), 422 if invalid else 200


def saved(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    db.session.commit()
    flash(message, "good")
    return redirect(url_for(endpoint, **values), 303)
