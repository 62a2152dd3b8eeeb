"""The administrator's forms."""

from typing import Any

from flask_wtf import FlaskForm
from wtforms import StringField
from wtforms.validators import DataRequired, Length, Optional, ValidationError

from tutor.courses.names import one_line
from tutor.lti.addresses import origin_of

_INSECURE = "Give a whole address that begins with https://."


def _secure(_form: Any, field: Any) -> None:
    if not origin_of(field.data):
        raise ValidationError(_INSECURE)


def _line(label: str, *checks: Any) -> Any:
    return StringField(label, [DataRequired("Fill this in."), Length(max=500), *checks], filters=[one_line])


class Words(StringField):  # type: ignore[misc]
    data: list[str]

    def process_formdata(self, values: list[str]) -> None:
        self.data = " ".join(values).replace(",", " ").split()

    def _value(self) -> str:
        return " ".join(self.data or ())


class LinkForm(FlaskForm):  # type: ignore[misc]
    name = _line("Name of the LMS")
    origins = Words(
        "Its addresses",
        [DataRequired("Fill this in.")],
        description="Such as https://lms.example.edu, with spaces between. They may frame this site.",
    )

    def validate_origins(self, field: Any) -> None:
        origins = [origin_of(each if "://" in each else f"https://{each}") for each in field.data]
        if None in origins:
            raise ValidationError(_INSECURE)
        field.data = origins


class PlatformForm(LinkForm):
    issuer = _line("Issuer (platform ID)")
    client_id = _line("Client ID")
    deployments = Words(
        "Deployment IDs", [Optional()], description="You can also accept one after its first launch."
    )
    login_url = _line("Authentication request URL", _secure)
    token_url = _line("Access token URL", _secure)
    keys_url = _line("Public key set URL", _secure)
    token_audience = StringField(
        "Token audience", [Optional()], filters=[one_line], description="Brightspace gives one."
    )
