"""The account forms, and what they accept."""

from typing import Any
from urllib.parse import urlsplit

from flask import current_app
from flask_wtf import FlaskForm
from wtforms import EmailField, PasswordField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, Optional, Regexp, ValidationError

from tutor.accounts.passwords import check_password, is_easy_to_guess
from tutor.accounts.users import canonical, find_user
from tutor.db import db
from tutor.models import User
from tutor.web.sessions import current_user, visitor

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 256

_AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


def _unclaimed(_form: Any, field: Any) -> None:
    if not field.errors and find_user(db.session, field.data) not in (None, visitor()):
        raise ValidationError(f"An account already has this {field.name}. Sign in, or choose another.")


def _hard_to_guess(form: Any, field: Any) -> None:
    owner = getattr(form, "owner", None)
    names = [owner.username, owner.email] if owner else [form.username.data, form.email.data]
    site = urlsplit(current_app.config["SETTINGS"].base_url).hostname
    if not field.errors and is_easy_to_guess(field.data, [name[:254] for name in (*names, site) if name]):
        raise ValidationError("That password is too easy to guess. A few unrelated words work well.")


def _is_own_password(_form: Any, field: Any) -> None:
    user = current_user()
    if not check_password(db.session, user, str(user.username), field.data):
        raise ValidationError("That is not your password.")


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


def _current_password(label: str, *checks: Any) -> Any:
    required = InputRequired("Enter your password.")
    return PasswordField(label, [required, *checks], render_kw={"autocomplete": "current-password"})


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

    def proven_user(self) -> User | None:
        """The account that was named, if the password is its own."""
        if not self.validate_on_submit():
            return None
        user = find_user(db.session, self.username.data)
        if check_password(db.session, user, self.username.data, self.password.data):
            return user
        self.password.errors.append("That password does not go with that username or email.")
        return None


class ResetPasswordForm(FlaskForm):  # type: ignore[misc]
    password = _new_password("New password")

    def __init__(self, owner: User) -> None:
        super().__init__()
        self.owner = owner


class ChangePasswordForm(ResetPasswordForm):
    current = _current_password("Current password", _is_own_password)


class ChangeEmailForm(FlaskForm):  # type: ignore[misc]
    email = _email()
    confirmation = _current_password("Your password", _is_own_password)


class ConfirmationForm(FlaskForm):  # type: ignore[misc]
    """Before a step that someone at an unattended screen must not take."""

    confirmation = _current_password("First, your password", _is_own_password)

    def confirmed(self) -> bool:
        if current_user().password_hash is None:  # a guest, or someone who comes only from an LMS
            del self.confirmation
        return bool(self.validate_on_submit())
