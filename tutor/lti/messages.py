"""What platforms say, read into the little that this site uses."""

from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from tutor.courses.names import one_line
from tutor.models import Role

SPEC = "https://purl.imsglobal.org/spec/"
SCORE_SCOPE, COLUMN_SCOPE = SPEC + "lti-ags/scope/score", SPEC + "lti-ags/scope/lineitem"
ROSTER_SCOPE = SPEC + "lti-nrps/scope/contextmembership.readonly"
TARGET = "logtutor_target"  # the custom parameter that says what a link opens

Id = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=255)]
Url = Annotated[str, Field(pattern=r"^[^\x00-\x20]*$", max_length=2000)]
Line = Annotated[str, BeforeValidator(lambda value: one_line(str(value or ""))[:200])]


def _at(claim: str, *path: str) -> AliasPath:
    return AliasPath(SPEC + claim, *path)


class Said(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, populate_by_name=True)


class Person(Said):
    """From a launch or from a roster."""

    subject: Id = Field(validation_alias=AliasChoices("sub", "user_id"))
    roles: list[str] = Field([], validation_alias=AliasChoices(SPEC + "lti/claim/roles", "roles"))
    name: Line = ""
    given_name: Line = ""
    family_name: Line = ""
    email: Line = ""
    student_id: Line = Field(
        "", validation_alias=AliasChoices(_at("lti/claim/lis", "person_sourcedid"), "lis_person_sourcedid")
    )
    status: Line = "Active"

    @property
    def listed_name(self) -> str:
        both = self.family_name and self.given_name
        return (
            f"{self.family_name}, {self.given_name}"
            if both
            else self.name or self.family_name or self.given_name
        )

    @property
    def is_test_user(self) -> bool:
        """Such as Canvas's Student View, which all of a course's staff share."""
        return any(role.endswith("/system/person#TestUser") for role in self.roles)

    @property
    def role(self) -> Role | None:
        """Only course roles count. Canvas calls TAs instructors too; edX calls some students TAs."""
        held = set()
        for role in self.roles:
            if "/vocab/lis/v2/membership" in role or ":" not in role:
                # A sub-role is a kind of its principal role: "Learner#Instructor" is a student.
                principal, _, sub = role.lower().rpartition("/")[2].removeprefix("membership#").partition("#")
                held |= {principal, sub} if principal == "instructor" else {principal}
        if any(role.startswith("teachingassistant") or role == "grader" for role in held):
            return Role.STUDENT if "learner" in held else Role.TA
        if held & {"instructor", "administrator"}:
            return Role.INSTRUCTOR
        return Role.STUDENT if "learner" in held else None


class Message(Person):
    deployment: Id = Field(validation_alias=_at("lti/claim/deployment_id"))
    context_id: Id | None = Field(None, validation_alias=_at("lti/claim/context", "id"))
    context_title: Line = Field("", validation_alias=_at("lti/claim/context", "title"))
    target: Line = Field("", validation_alias=_at("lti/claim/custom", TARGET))
    roster_url: Url | None = Field(
        None, validation_alias=_at("lti-nrps/claim/namesroleservice", "context_memberships_url")
    )
    columns_url: Url | None = Field(None, validation_alias=_at("lti-ags/claim/endpoint", "lineitems"))
    column_url: Url | None = Field(None, validation_alias=_at("lti-ags/claim/endpoint", "lineitem"))
    grade_scopes: list[str] = Field([], validation_alias=_at("lti-ags/claim/endpoint", "scope"))
    deep_linking: dict[str, Any] | None = Field(
        None, validation_alias=_at("lti-dl/claim/deep_linking_settings")
    )
