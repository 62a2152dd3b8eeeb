"""The account forms, and what they accept."""

from typing import Any
from urllib.parse import urlsplit

from flask import current_app
from flask_wtf import FlaskForm
from werkzeug.exceptions import TooManyRequests
from wtforms import EmailField, PasswordField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, Optional, Regexp, ValidationError

from tutor.accounts import authenticators, totp
from tutor.accounts.passwords import check_password, is_easy_to_guess
from tutor.accounts.users import canonical, find_user
from tutor.db import db
from tutor.models import User, now
from tutor.web import audit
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


def _digits(typed: str | None) -> str:
    """Without the spaces that apps show, and from a keyboard in any script."""
    return "".join(str(int(each)) for each in typed or "" if each.isdecimal())


def _code(description: str) -> Any:
    return StringField(
        "Code",
        [InputRequired("Enter the code.")],
        filters=[_digits],
        description=description,
        render_kw={"autocomplete": "one-time-code", "inputmode": "numeric", "value": ""},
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


class CodeForm(FlaskForm):  # type: ignore[misc]
    """Asks for a code if its owner has two-step sign-in. Otherwise `code` is None."""

    code = _code("The six digits in your authenticator app, or one of your recovery codes.")

    def __init__(self, owner: User, **defaults: Any) -> None:
        super().__init__(**defaults)
        self.owner = owner
        if authenticators.of(db.session, owner) is None:
            del self.code

    def validate(self, extra_validators: Any = None) -> bool:
        # The code comes last, so that it is not spent on a form that must be sent again.
        return bool(super().validate(extra_validators)) and (self.code is None or self._spend_code())

    def _spend_code(self) -> bool:
        try:
            if authenticators.spend_code(db.session, self.owner, self.code.data):
                return True
            self.code.errors.append("That code is wrong, or has been used. Try the next one.")
        except TooManyRequests as refusal:  # said beside the box, which still takes a recovery code
            db.session.rollback()
            audit.record("too-many-codes", user=self.owner.id)
            self.code.errors.append(refusal.description)
        return False


class FirstCodeForm(FlaskForm):  # type: ignore[misc]
    code = _code("The six digits that the app now shows for Logtutor.")

    def __init__(self, secret: str) -> None:
        super().__init__()
        self._secret = secret

    def proven_step(self) -> int | None:
        """The code's time step, if it shows that the app has the secret."""
        if not self.validate_on_submit():
            return None
        if (step := totp.step_of(self._secret, self.code.data, now())) is None:
            self.code.errors.append("That is not the code. Check the key, and the phone’s clock.")
        return step


class ResetPasswordForm(CodeForm):
    password = _new_password("New password")


class ChangePasswordForm(ResetPasswordForm):
    current = _current_password("Current password", _is_own_password)


class FullConfirmationForm(CodeForm):
    """Every factor, before a change to how someone signs in."""

    confirmation = _current_password("Your password", _is_own_password)


class ChangeEmailForm(FullConfirmationForm):
    email = _email()


class ConfirmationForm(FlaskForm):  # type: ignore[misc]
    """Before a step that someone at an unattended screen must not take."""

    confirmation = _current_password("First, your password", _is_own_password)

    def confirmed(self) -> bool:
        if current_user().password_hash is None:  # a guest, or someone who comes only from an LMS
            del self.confirmation
        return bool(self.validate_on_submit())
