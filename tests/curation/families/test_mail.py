"""Mail notices, sent to a real SMTP server on loopback."""

import email
import email.policy
import socket
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult, LoginPassword
from django.utils import timezone

from archive import tasks
from archive.curation.families import letters, mail_notices
from archive.curation.site.settings import change_settings
from archive.db import disk_reserve
from archive.models import Letter, LetterState, MailFailure, Notice
from archive.values.errors import Refused
from memorial.server import mail
from tests.admin.conftest import as_reviewer  # noqa: F401
from tests.curation.families.visitors import send
from tests.factories import a_letter
from tests.server.neighbours import self_signed


class Inbox(list):
    def __init__(self):
        self.refusals = {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"


@pytest.fixture
def port(settings, administrator):
    with socket.create_server(("127.0.0.1", 0)) as free:
        number = free.getsockname()[1]
    settings.MEMORIAL_SENDS_MAIL, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", number
    settings.DEFAULT_FROM_EMAIL = "archive@memorial.example"
    change_settings(administrator, {"name": "Averil\r\nBcc: x@other.example", "notices_to": "ada@memorial.example"})
    return number


@contextmanager
def mail_server(port, **options):
    server = Controller(Inbox(), hostname="127.0.0.1", port=port, server_hostname="mail.example", **options)
    server.start()
    try:
        yield server.handler
    finally:
        server.stop()


@pytest.fixture
def inbox(port):
    with mail_server(port) as received:
        yield received


def deliver():
    Notice.objects.update(due_at=timezone.now())
    while mail_notices.send_some():
        pass


def test_moderators_get_one_notice_for_many_letters_and_it_holds_none_of_their_words(inbox):
    for _ in range(3):
        a_letter(sender="Jon Oster")
    a_letter(kind="removal")
    deliver()
    assert [to for to, _ in inbox] == [["ada@memorial.example"]] * 2
    assert sum("request to remove" in message["Subject"] for _, message in inbox) == 1
    assert not any("swim" in str(message) or "Oster" in str(message) or message["Bcc"] for _, message in inbox)


def test_on_a_full_disk_moderators_are_still_told_of_a_request_to_remove(inbox, home, monkeypatch):
    a_letter()
    monkeypatch.setattr(disk_reserve, "spare", lambda: 0)
    a_letter(kind="removal")
    Notice.objects.update(due_at=timezone.now())
    while tasks.run_due():
        pass
    assert ["request to remove" in message["Subject"] for _, message in inbox] == [True]


def test_a_sender_hears_only_when_a_moderator_has_answered(inbox, reviewer):
    answered, dismissed = (a_letter(reach=f"{each}@post.example\nBcc: y@other.example") for each in ("jon", "troll"))
    letters.decide(reviewer, answered.id, LetterState.ACTED_ON, "Thank you.")
    letters.decide(reviewer, dismissed.id, LetterState.DISMISSED)
    deliver()
    assert sorted(to for to, _ in inbox) == [["ada@memorial.example"], ["jon@post.example"]]


def test_a_mail_server_that_is_down_loses_no_letter_and_is_tried_again(port, caplog):
    a_letter(reach="jon@post.example")
    deliver()
    assert Notice.objects.get().due_at > timezone.now()
    assert "could not be sent" in caplog.text and "example" not in caplog.text


def test_a_moderator_who_is_refused_is_tried_again_alone_and_the_desk_says_so(inbox, administrator, as_reviewer):  # noqa: F811
    change_settings(administrator, {"notices_to": "ada@memorial.example, remy@memorial.example"})
    inbox.refusals["remy@memorial.example"] = "450 Try later"
    a_letter(kind="removal")
    deliver()
    assert "refuses the address. remy@memorial.example" in as_reviewer.text("index")
    inbox.refusals.clear()
    deliver()
    assert [to for to, _ in inbox] == [["ada@memorial.example"], ["remy@memorial.example"]]
    assert "Mail is not going out" not in as_reviewer.text("index")


def test_a_moderators_notice_is_never_given_up_and_never_piles_up(port, administrator, monkeypatch):
    monkeypatch.setattr(mail_notices, "MOST_TRIES", 1)
    for _ in range(3):
        a_letter()
        deliver()
    assert Notice.objects.get().tries == 3
    change_settings(administrator, {"notices_to": ""})
    deliver()
    assert not Notice.objects.exists()


@pytest.mark.parametrize(("refusal", "waiting"), [("450 Try later", 1), ("550 No such user", 0)])
def test_a_sender_is_tried_again_unless_the_refusal_is_for_good(inbox, reviewer, refusal, waiting):
    inbox.refusals["jon@post.example"] = refusal
    letters.decide(reviewer, a_letter(reach="jon@post.example").id, LetterState.ACTED_ON, "Thank you.")
    deliver()
    assert (Notice.objects.count(), mail_notices.failures()) == (waiting, [])


def test_names_and_domains_in_any_script_are_sent_in_a_form_that_any_server_takes(port, administrator):
    change_settings(administrator, {"name": "Памяти Аверила", "notices_to": "ada@straße.example"})
    a_letter()
    with mail_server(port, enable_SMTPUTF8=False) as inbox:
        deliver()
    ((to, message),) = inbox
    assert (to, message["Subject"][:14]) == (["ada@xn--strae-oqa.example"], "Памяти Аверила")


def test_a_server_that_hangs_is_waited_for_once_however_many_notices_are_due(port, administrator, settings):
    settings.EMAIL_TIMEOUT = 0.1
    change_settings(administrator, {"notices_to": "ada@memorial.example, remy@memorial.example"})
    a_letter()
    with socket.create_server(("127.0.0.1", port)):
        deliver()
    assert sorted(Notice.objects.values_list("tries", "failure")) == [(0, ""), (1, MailFailure.UNREACHABLE)]


def test_a_server_that_refuses_the_mail_keeps_it_waiting(inbox):
    async def handle_DATA(*_arguments):
        return "554 Not from you"

    inbox.handle_DATA = handle_DATA
    a_letter()
    deliver()
    assert Notice.objects.get().failure == MailFailure.REFUSED


@pytest.fixture
def tls(tmp_path, monkeypatch, settings):
    context, certificate = self_signed(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    settings.EMAIL_USE_TLS, settings.EMAIL_HOST_USER = True, "ada"
    return context


def only(password):
    def check(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=given == LoginPassword(b"ada", password.encode()), handled=False)

    return {"authenticator": check, "auth_required": True}


@pytest.mark.parametrize("password", ["rowan-trees", "contraseña-пароль"])
@pytest.mark.parametrize("without", ["LOGIN", "PLAIN"])
def test_a_password_in_any_script_goes_over_starttls(port, tls, settings, password, without):
    a_letter()
    with mail_server(port, tls_context=tls, auth_exclude_mechanism=[without], **only(password)) as inbox:
        settings.EMAIL_HOST_PASSWORD = f"not {password}"
        deliver()
        assert Notice.objects.get().failure == MailFailure.PASSWORD
        settings.EMAIL_HOST_PASSWORD = password
        deliver()
    assert len(inbox) == 1


def test_a_server_may_speak_tls_from_the_start(port, tls, settings):
    settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL, settings.EMAIL_HOST_USER = False, True, ""
    a_letter()
    with mail_server(port, ssl_context=tls) as inbox:
        deliver()
    assert len(inbox) == 1


@pytest.mark.parametrize("offered", [False, True])
def test_nothing_is_sent_without_encryption_that_can_be_trusted(port, tls, monkeypatch, offered):
    monkeypatch.delenv("SSL_CERT_FILE")
    a_letter()
    with mail_server(port, tls_context=tls if offered else None) as inbox:
        deliver()
    assert (inbox, Notice.objects.get().failure) == ([], MailFailure.NO_TLS)


def test_with_no_mail_server_nothing_is_queued(administrator):
    change_settings(administrator, {"notices_to": "ada@memorial.example"})
    a_letter()
    assert not Notice.objects.exists()


def test_the_mail_server_is_read_from_the_environment(monkeypatch):
    monkeypatch.setenv("MEMORIAL_SMTP_URL", "smtp://ada:p%40ss@mail.example")
    with pytest.raises(Refused, match="MEMORIAL_MAIL_FROM"):
        mail.from_environment()
    monkeypatch.setenv("MEMORIAL_MAIL_FROM", "archive@memorial.example")
    assert mail.from_environment() == mail.Mail(
        "mail.example", 587, "ada", "p@ss", True, False, "archive@memorial.example"
    )
    monkeypatch.setenv("MEMORIAL_SMTP_URL", "mail.example:secret")
    with pytest.raises(Refused, match="must look like"):
        mail.from_environment()


def test_a_sender_is_told_in_the_language_they_wrote_in_and_moderators_in_the_archives(inbox, administrator):
    change_settings(administrator, {"name": "Averil", "languages": "es, fr"})
    send("/fr/write/", kind="memory", text="Elle chantait.", reach="jon@family.example")
    mail_notices.tell_sender(Letter.objects.get())
    deliver()
    assert {to: mail["Subject"] for [to], mail in inbox} == {
        "ada@memorial.example": "Averil: Hay algo esperando a un moderador",
        "jon@family.example": "Averil: Votre lettre a reçu une réponse",
    }
