"""Mail, through a real SMTP server that each test starts on this machine."""

import asyncio
import re
import socket
import ssl
import threading
from dataclasses import replace
from email import message_from_bytes, policy

import pytest
import sqlalchemy as sa
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.clients import PASSWORD, hidden_field, text_of
from tutor import mail
from tutor.accounts import recovery
from tutor.app import create_app
from tutor.courses import invitations
from tutor.db import db
from tutor.jobs.table import Lane, run_next
from tutor.models import Job, Letter, now
from tutor.settings import Settings, SiteError

SITE = "https://tutor.example.edu"


class Inbox:
    def __init__(self):
        self.letters, self.replies, self.open = [], {}, threading.Event()
        self.open.set()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    async def handle_RCPT(self, server, session, envelope, address, options):
        await asyncio.to_thread(self.open.wait, 30)
        envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.letters.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"

    def link(self, index=-1):
        return re.search(rf"{SITE}(/\S+)", self.letters[index][1].get_content())[1]


@pytest.fixture
def inbox():
    inbox = Inbox()
    controller = Controller(inbox, hostname="127.0.0.1", port=inbox.port)
    controller.start()
    yield inbox
    inbox.open.set()
    controller.stop()


@pytest.fixture
def app(app, inbox):
    settings = replace(
        app.config["SETTINGS"],
        smtp_url=f"smtp://127.0.0.1:{inbox.port}",
        mail_from="Logtutor <tutor@example.edu>",
        base_url=SITE,
    )
    mailing = create_app(settings)
    mailing.config.update(TESTING=True, SESSION_COOKIE_SECURE=False)
    yield mailing
    with mailing.app_context():
        db.engine.dispose()


@pytest.fixture
def send(app):
    """Does what a server's job thread would."""

    def run():
        with app.app_context():
            while run_next(db.session, Lane.REMOTE):
                pass

    return run


def invite_all(classroom, how="mail-new"):
    return classroom.instructor.send(f"{classroom.url}/people/invitations", how=how)


def test_an_invitation_arrives_and_its_link_joins_the_course(send, classroom, inbox, client, session):
    classroom.import_roster("Name,Email\nZoë Åkerström,zoe@example.edu\nNo Address,\n")
    assert "Sending 1 invitation. Hand out links to the 1 with no address." in text_of(invite_all(classroom))
    send()
    ((recipients, letter),) = inbox.letters
    assert (recipients, letter["Subject"]) == (["zoe@example.edu"], "Your invitation to Regression")
    assert "Hello Zoë Åkerström" in letter.get_content()
    assert "Sending 0 invitations" in text_of(invite_all(classroom))
    assert client.send(inbox.link(), username="zoe", password=PASSWORD).request.path == classroom.url


def test_a_forgotten_password_is_reset_by_a_link_that_ignores_the_host_header(send, member, client, inbox):
    member("ada", email="ada@example.edu")
    elsewhere = {"base_url": "http://other.example", "headers": {"X-Forwarded-Host": "other.example"}}
    token = hidden_field(client.get("/forgot-password", **elsewhere), "csrf_token")
    client.post("/forgot-password", data={"csrf_token": token, "username": "ADA"}, **elsewhere)
    send()
    assert inbox.letters[0][0] == ["ada@example.edu"]
    client.send(inbox.link(), password="a new long one")
    assert client.is_signed_in


def test_reset_letters_are_few_go_only_to_the_accounts_email_and_reveal_nothing(
    send, classroom, member, client, inbox, session
):
    member("ada", email="ada@example.edu")
    classroom.instructor.send(classroom.person_url("student"), name="S", email="staff@example.edu")
    names = ["nobody", "student", "staff@example.edu", *["ada"] * 5]
    assert len({text_of(client.send("/forgot-password", username=name)) for name in names}) == 1
    send()
    assert [recipients for recipients, _ in inbox.letters] == [["ada@example.edu"]] * 3


def test_changing_ones_email_does_not_buy_more_letters(send, member, client, inbox):
    ada = member("ada")
    for n in range(5):
        ada.send("/account/email", email=f"other{n}@example.edu", confirmation=PASSWORD)
        client.send("/forgot-password", username="ada")
    send()
    assert len(inbox.letters) == 3


def test_one_address_may_ask_for_only_so_many_links(client, monkeypatch):
    monkeypatch.setattr(recovery, "REQUESTS", replace(recovery.REQUESTS, most=2))
    assert [client.send("/forgot-password", username=name).status_code for name in "abc"] == [200, 200, 429]


def test_one_person_may_mail_only_so_many_invitations(classroom, session, monkeypatch):
    monkeypatch.setattr(invitations, "INVITATIONS", replace(invitations.INVITATIONS, most=3))
    classroom.import_roster("jo@example.edu\nal@example.edu")
    assert [invite_all(classroom, "mail").status_code for _ in range(2)] == [200, 429]
    assert session.scalar(sa.select(sa.func.count(Letter.id))) == 2


def test_a_new_email_needs_the_password_and_cancels_links_sent_to_the_old_one(send, member, client, inbox):
    ada = member("ada", email="old@example.edu")
    member("bo", email="bo@example.edu")
    client.send("/forgot-password", username="ada")
    send()
    assert ada.send("/account/email", email="new@example.edu", confirmation="wrong").status_code == 422
    assert ada.send("/account/email", email="bo@example.edu", confirmation=PASSWORD).status_code == 422
    assert client.get(inbox.link()).status_code == 200
    assert (
        "new@example.edu" in ada.send("/account/email", email="New@example.edu", confirmation=PASSWORD).text
    )
    assert client.get(inbox.link()).status_code == 404


def test_no_page_waits_for_the_server_and_each_letter_goes_once(send, app, classroom, inbox, database_kind):
    count = 500 if database_kind == "sqlite" else 30
    classroom.import_roster("\n".join(f"s{n}@example.edu" for n in range(count)))
    inbox.open.clear()
    assert f"Sending {count} invitations" in text_of(invite_all(classroom))
    (worker := threading.Thread(target=send)).start()
    assert classroom.student.send("/sign-out").status_code == 200  # a write, while a letter is under way
    assert inbox.letters == []
    inbox.open.set()
    with app.app_context():  # a second worker
        mail.deliver(db.session, mail.MailServer.of(app.config["SETTINGS"]))
    worker.join()
    assert len({recipients[0] for recipients, _ in inbox.letters}) == len(inbox.letters) == count


@pytest.mark.parametrize(
    "title", ["Logs\r\nBcc: x@example.edu", "=?utf-8?q?a=0D=0ABcc:_x@example.edu?=", "Lögs\u2028B"]
)
def test_a_title_cannot_add_a_header(send, classroom, inbox, session, title):
    classroom.course.title = title
    session.commit()
    classroom.import_roster("jo@example.edu")
    invite_all(classroom)
    send()
    ((recipients, letter),) = inbox.letters
    assert recipients == ["jo@example.edu"] and "Bcc" not in letter


def test_staff_see_a_refusal_and_a_passing_fault_is_tried_again(send, app, classroom, inbox, session):
    inbox.replies = {"gone@example.edu": "550 No such user", "busy@example.edu": "451 Try later"}
    classroom.import_roster("Email,Username\ngone@example.edu,gone\nbusy@example.edu,busy\njo@example.edu,jo")
    invite_all(classroom)
    send()
    assert "could not be sent: No such user" in text_of(
        classroom.instructor.get(classroom.person_url("gone"))
    )
    assert "will be tried again: Try later" in text_of(classroom.instructor.get(classroom.person_url("busy")))
    assert session.scalar(sa.select(Letter.body).filter_by(recipient="gone@example.edu")) == ""
    inbox.replies = {}
    session.execute(sa.update(Letter).where(Letter.due_at.is_not(None)).values(due_at=now()))
    assert session.scalar(sa.select(Job.due_at).filter_by(kind="send-mail")) > now()
    session.execute(sa.update(Job).values(due_at=now()))
    session.commit()
    send()
    assert inbox.letters[1][0] == ["busy@example.edu"]


def test_a_password_is_never_sent_unencrypted_and_the_letters_wait(app, inbox, session):
    session.add_all(Letter(recipient=f"s{n}@example.edu", subject="s", body="b") for n in range(3))
    session.commit()
    settings = replace(app.config["SETTINGS"], smtp_url=f"smtp://me:secret@127.0.0.1:{inbox.port}")
    with app.app_context():
        mail.deliver(db.session, mail.MailServer.of(settings))
    session.expire_all()
    waiting = session.scalars(sa.select(Letter)).all()
    assert [("STARTTLS" in letter.error, letter.due_at > now()) for letter in waiting] == [(True, True)] * 3


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
def test_a_server_with_tls_and_a_password_is_trusted_only_with_a_known_certificate(
    app, session, scheme, tmp_path, monkeypatch
):
    authority, inbox = trustme.CA(), Inbox()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    controller = Controller(
        inbox,
        hostname="127.0.0.1",
        port=inbox.port,
        authenticator=lambda *given: AuthResult(success=tuple(given[-1]) == (b"me", b"p@ss")),
        auth_required=True,
        auth_require_tls=scheme == "smtp",
        **{"tls_context" if scheme == "smtp" else "ssl_context": context},
    )
    settings = replace(app.config["SETTINGS"], smtp_url=f"{scheme}://me:p%40ss@127.0.0.1:{inbox.port}")
    controller.start()
    for trusted in (False, True):
        if trusted:
            authority.cert_pem.write_to_path(tmp_path / "authority.pem")
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        session.add(Letter(recipient="jo@example.edu", subject="s", body="b"))
        session.commit()
        with app.app_context():
            mail.deliver(db.session, mail.MailServer.of(settings))
        assert len(inbox.letters) == trusted
    controller.stop()


@pytest.mark.parametrize(
    ("url", "sender"),
    [("mail.example.edu", "a@example.edu"), ("smtp://h:x", "a@example.edu"), ("smtp://h", "")],
)
def test_wrong_settings_stop_the_start(url, sender):
    with pytest.raises(SiteError):
        mail.MailServer.of(Settings(smtp_url=url, mail_from=sender))
