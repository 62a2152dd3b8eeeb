"""Resetting a forgotten password by mail, on a site that sends any."""

from sqlalchemy.orm import Session

from tutor import mail
from tutor.accounts import links
from tutor.accounts.links import Purpose
from tutor.accounts.users import find_user
from tutor.web import audit
from tutor.web.throttle import HOUR, Limit

# By account too, or someone could write to any number of people by changing their own email.
_TO_ONE_PERSON = Limit("reset letters", 3, HOUR)
REQUESTS = Limit(
    "reset requests from address",
    1000,
    HOUR,
    "Too many links have been asked for from your network. Ask your instructor for one, or wait {wait}.",
)

_BODY = """Someone asked for a new password for the Logtutor account {username}. To set one, open this link:

{link}

It works once, within an hour. If you did not ask, do nothing: the password stays as it is.
"""


def mail_reset_link(session: Session, name: str, network: str) -> None:
    """Only ever to the account's own email, since staff choose the one on a roster. Anyone may ask."""
    REQUESTS.spend(session, network)
    user = find_user(session, name)
    if user and user.email and all(_TO_ONE_PERSON.allows(session, who) for who in (user.id, user.email)):
        link = links.issue(session, Purpose.RESET_PASSWORD, user, HOUR)
        body = _BODY.format(username=user.username, link=link)
        mail.post(session, user.email, "Set a new Logtutor password", body)
        audit.record("reset-link-mailed", user=user.id)
