"""Optional mail. A request adds a letter to a table and a job sends it, so that no page waits."""

import smtplib
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa
from flask import Flask, current_app
from sqlalchemy.orm import Session

from tutor.jobs.table import WHOLE_SITE, Lane, ask, job
from tutor.models import Letter, now
from tutor.settings import Settings, SiteError

TIMEOUT_SECONDS = 30
_TURN_SECONDS = 5  # then other jobs have theirs
MAX_TRIES = 10  # the waits double from a minute, so these take over eight hours
_LEASE = timedelta(minutes=10)  # after this, a letter whose sender has died is anyone's again
_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str

    @classmethod
    def of(cls, settings: Settings) -> MailServer:
        try:
            url = urlsplit(settings.smtp_url)
            port = url.port or _PORTS[url.scheme]
            if url.scheme not in _PORTS or not url.hostname:
                raise ValueError
        except ValueError, KeyError:
            raise SiteError("SMTP_URL must look like smtp://user:password@mail.example.edu:587.") from None
        if "@" not in parseaddr(settings.mail_from)[1] or not settings.mail_from.isprintable():
            raise SiteError("With SMTP_URL, set MAIL_FROM to an address, such as tutor@example.edu.")
        username, password = unquote(url.username or ""), unquote(url.password or "")
        return cls(url.scheme, url.hostname, port, username, password, settings.mail_from)

    def connect(self) -> smtplib.SMTP:
        context = ssl.create_default_context()
        if self.scheme == "smtps":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                self.host, self.port, timeout=TIMEOUT_SECONDS, context=context
            )
        else:
            smtp = smtplib.SMTP(self.host, self.port, timeout=TIMEOUT_SECONDS)
        try:
            # Letters carry keys to accounts, so they leave this machine unencrypted only on request.
            if self.scheme == "smtp" and (
                self.username or self.host not in ("localhost", "127.0.0.1", "::1")
            ):
                smtp.starttls(context=context)
            if self.username:
                smtp.login(self.username, self.password)
        except BaseException:
            smtp.close()
            raise
        return smtp


def init_app(app: Flask) -> None:
    app.add_template_global(mail_is_on)
    if app.config["SETTINGS"].smtp_url:
        app.extensions["mail"] = MailServer.of(app.config["SETTINGS"])


def mail_is_on() -> bool:
    return "mail" in current_app.extensions


def post(session: Session, recipient: str, subject: str, body: str, membership_id: int | None = None) -> None:
    """The letter goes once the request has committed."""
    subject = " ".join(subject.split())
    session.add(Letter(recipient=recipient, subject=subject, body=body, membership_id=membership_id))
    session.info["posted_mail"] = True


@job("send-mail", Lane.REMOTE)
def send_mail(session: Session, _site: int) -> datetime | None:
    if not mail_is_on():
        return None  # housekeeping asks again, in case it is turned back on
    deliver(session, current_app.extensions["mail"])
    return session.scalar(sa.select(sa.func.min(Letter.due_at)))


@sa.event.listens_for(Session, "before_commit")
def _ask_for_delivery(session: Session) -> None:
    # Once, and last, so that a long transaction does not keep the job's row from others.
    if session.info.pop("posted_mail", False):
        ask(session, send_mail, WHOLE_SITE)


def deliver(session: Session, server: MailServer) -> None:
    """Sends the letters that are due, for one turn, over one connection where the server allows it."""
    turn_ends = time.monotonic() + _TURN_SECONDS

    def next_letter() -> Letter | None:
        return _claim(session) if time.monotonic() < turn_ends else None

    while letter := next_letter():
        try:
            smtp = server.connect()
        except (OSError, UnicodeError) as error:  # the rest would fare no better
            for waiting in [letter, *session.scalars(sa.select(Letter).where(Letter.due_at <= now()))]:
                _note_failure(session, waiting, error, final=False)
            session.commit()
            return
        with suppress(OSError), smtp:
            while _send(session, smtp, server.sender, letter) and (letter := next_letter()):
                pass


def _claim(session: Session) -> Letter | None:
    """Takes a letter that no other worker has. A password reset goes ahead of a class's invitations."""
    is_due = Letter.due_at <= now()
    first = sa.select(Letter.id).where(is_due).order_by(Letter.membership_id.is_not(None), Letter.id).limit(1)
    while (letter_id := session.scalar(first)) is not None:
        take = sa.update(Letter).where(Letter.id == letter_id, is_due).values(due_at=now() + _LEASE)
        letter: Letter | None = session.scalar(
            take.returning(Letter).execution_options(populate_existing=True)
        )
        session.commit()
        if letter:
            return letter
    return None


def _send(session: Session, smtp: smtplib.SMTP, sender: str, letter: Letter) -> bool:
    """Whether the connection is good for another."""
    sent = False
    try:
        # Naming the one recipient here means that nothing in a header can add another.
        smtp.send_message(_message(sender, letter), to_addrs=[letter.recipient])
        session.execute(sa.delete(Letter).where(Letter.id == letter.id))
        sent = True
    except smtplib.SMTPRecipientsRefused as refusal:
        ((code, reply),) = refusal.recipients.values()
        _note_failure(session, letter, smtplib.SMTPResponseException(code, reply), final=code >= 500)
    except (ValueError, smtplib.SMTPNotSupportedError) as error:
        _note_failure(session, letter, error, final=True)
    except OSError as error:
        _note_failure(session, letter, error, final=getattr(error, "smtp_code", 0) >= 500)
    session.commit()
    return sent


def _message(sender: str, letter: Letter) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = sender, letter.recipient
    # The library decodes "=?utf-8?q?...?=" in what it is given, and that could hide a line break.
    message["Subject"] = letter.subject.replace("=?", "= ?")
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(sender)[1].rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.body, cte="7bit" if letter.body.isascii() else "quoted-printable")
    if "=?" in letter.recipient or len(message["To"].addresses) != 1:
        raise ValueError("This is not a plain email address.")
    return message


def _note_failure(session: Session, letter: Letter, error: Exception, final: bool) -> None:
    reply = getattr(error, "smtp_error", None)
    cause = reply.decode(errors="replace") if isinstance(reply, bytes) else str(error)
    changes: dict[str, object] = {"tries": letter.tries + 1, "error": " ".join(cause.split())[:300]}
    if final or letter.tries + 1 >= MAX_TRIES:
        changes |= {"due_at": None, "body": ""}
        current_app.logger.error("Gave up on letter %s (%s).", letter.id, type(error).__name__)
    else:
        changes["due_at"] = now() + timedelta(minutes=2**letter.tries)
    # A statement, since staff may have withdrawn the letter meanwhile.
    session.execute(sa.update(Letter).where(Letter.id == letter.id).values(changes))
