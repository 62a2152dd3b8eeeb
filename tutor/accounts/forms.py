"""The account forms, and what they accept."""

from typing import Any

from flask_wtf import FlaskForm
from wtforms import EmailField, PasswordField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, Optional, Regexp, ValidationError

from tutor.accounts.users import canonical, find_user
from tutor.db import db
from tutor.web.sessions import visitor

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 256

_AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


def _unclaimed(_form: Any, field: Any) -> None:
    if not field.errors and find_user(db.session, field.data) not in (None, visitor()):
        raise ValidationError(f"An account already has this {field.name}. Sign in, or choose another.")


def _hard_to_guess(form: Any, field: Any) -> None:
    password = canonical(field.data)
    if not field.errors and (len(set(password)) < 3 or password in (form.data.get("username"), "password")):
        raise ValidationError("That password is too easy to guess. A few unrelated words work well.")


def _new_password(label: str) -> Any:
    lengths = f"Use from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters."
    return PasswordField(
        label,
        [
            InputRequired("Choose a password."),
            Length(SHORTEST_PASSWORD, LONGEST_PASSWORD, lengths),
            _hard_to_guess,
        ],
        description=f"At least {SHORTEST_PASSWORD} characters. A few unrelated words work well.",
        render_kw={"autocomplete": "new-password"},
    )


def _current_password(label: str) -> Any:
    required = InputRequired("Enter your password.")
    return PasswordField(label, [required], render_kw={"autocomplete": "current-password"})


def _email() -> Any:
    return EmailField(
        "Email",
        [
            Optional(),
            Regexp(r"(?=.{,254}\Z)[^@\s]+@[^@\s]+\.[^@\s]+\Z", message="That is not an email address."),
            _unclaimed,
        ],
        filters=[canonical],
        description="Another way to sign in, and where a password reset would go.",
        render_kw={"autocomplete": "email"},
    )


class SignUpForm(FlaskForm):  # type: ignore[misc]
    username = StringField(
        "Username",
        [
            DataRequired("Choose a username."),
            Length(2, 40, "Use from 2 to 40 characters."),
            Regexp(r"[\w.-]+\Z", message="Use only letters, digits, dots, dashes and underscores."),
            _unclaimed,
        ],
        filters=[canonical],
        render_kw={"autocomplete": "username", **_AS_TYPED},
    )
    email = _email()
    password = _new_password("Password")


class AccountNameForm(FlaskForm):  # type: ignore[misc]
    username = StringField(
        "Username or email",
        [DataRequired("Enter your username or email.")],
        filters=[canonical],
        render_kw={"autocomplete": "username", **_AS_TYPED},
    )


class SignInForm(AccountNameForm):
    password = _current_password("Password")


class ResetPasswordForm(FlaskForm):  # type: ignore[misc]
    password = _new_password("New password")


class ChangePasswordForm(ResetPasswordForm):
    current = _current_password("Current password")


class ChangeEmailForm(FlaskForm):  # type: ignore[misc]
    email = _email()
    confirmation = _current_password("Your password")
