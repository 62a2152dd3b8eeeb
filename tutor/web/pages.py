"""The two ways in which a route ends: with a page, or with a change saved and a word about it."""

from typing import Any

from flask import flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm

from tutor.db import db


def page_in(folder: str, name: str, /, status: int = 200, **context: Any) -> tuple[str, int]:
    """200 becomes 422 if there is an `error` to show, or a form that has some."""
    forms = (each for each in context.values() if isinstance(each, FlaskForm))
    is_invalid = context.get("error") or any(form.errors for form in forms)
    return render_template(
        f"{folder}/{name}.html", **context
    ), 422 if is_invalid and status == 200 else status


def saved(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    db.session.commit()
    flash(message, "good")
    return redirect(url_for(endpoint, **values), 303)
