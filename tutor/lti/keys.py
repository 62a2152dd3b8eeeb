"""This site's keys. The next one is published ahead of use, since platforms keep copies of the set."""

from datetime import timedelta

import sqlalchemy as sa
from sqlalchemy.orm import Session

from tutor.db import lock
from tutor.models import SigningKey, Site, now

RETIRED_FOR = timedelta(days=7)


def published(session: Session) -> list[SigningKey]:
    """The one that signs, the next, and any lately retired. It makes any that are missing, and commits."""
    live = sa.select(SigningKey).where(SigningKey.retired_at.is_(None)).order_by(SigningKey.id)
    while len(keys := session.scalars(live).all()) < 2:
        key = _new_key()
        lock(session, session.scalars(sa.select(Site)).one())
        if len(session.scalars(live).all()) < 2:
            session.add(key)
        session.commit()
    return [*keys, *session.scalars(sa.select(SigningKey).where(SigningKey.retired_at > now() - RETIRED_FOR))]


def rotate(session: Session, *, leaked: bool) -> None:
    published(session)[0].retired_at = now()
    session.execute(
        sa.delete(SigningKey).where(sa.true() if leaked else SigningKey.retired_at < now() - RETIRED_FOR)
    )


def _new_key() -> SigningKey:
    from pylti1p3.dynamic_registration import generate_key_pair
    from pylti1p3.registration import Registration

    private, public = generate_key_pair(2048)
    return SigningKey(private_pem=private, public_pem=public, jwk=dict(Registration.get_jwk(public)))
