"""The signed reply that tells an LMS what an instructor picked."""

from collections.abc import Mapping
from typing import Any, cast

from sqlalchemy.orm import Session

from tutor.accounts.links import site_url
from tutor.lti import targets
from tutor.lti.messages import SPEC, TARGET, Message
from tutor.models import LmsCourse


def reply(session: Session, course: LmsCourse, message: Message, picked: Mapping[str, str]) -> dict[str, str]:
    from pylti1p3.deep_link import DeepLink
    from pylti1p3.deep_link_resource import DeepLinkResource

    from tutor.lti.calls.services import line_item, registration_of

    settings, resources = message.deep_linking or {}, []
    for target, title in picked.items():
        resource = DeepLinkResource().set_title(title).set_url(site_url(session, "lti.launch"))
        if (quiz := targets.quiz_of(session, course.course, target)) and settings.get(
            "accept_lineitem", True
        ):
            resource.set_lineitem(line_item(targets.column_for(quiz)))
        resources.append(resource.set_custom_params({TARGET: target}))
    link = DeepLink(registration_of(session, course.platform), message.deployment, cast(Any, settings))
    claims = link.get_message_jwt(resources)
    if "data" not in settings:
        del claims[SPEC + "lti-dl/claim/data"]  # the library would send null
    token = link.encode_jwt(claims)  # type: ignore[no-untyped-call]
    return {"url": settings["deep_link_return_url"], "token": token}
