"""Mail notices, sent to a real SMTP server on loopback."""

import email
import email.policy
import socket

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from archive.curation.families import letters, mail_notices
from archive.curation.site.settings import change_settings
from archive.models import LetterState, Notice
from archive.values.errors import Refused
from memorial.server import mail
from tests.factories import a_letter


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"


@pytest.fixture
def port(settings, administrator):
    with socket.create_server(("127.0.0.1", 0)) as free:
        number = free.getsockname()[1]
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.MEMORIAL_SENDS_MAIL, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", number
    settings.DEFAULT_FROM_EMAIL = "archive@memorial.example"
    change_settings(administrator, {"name": "Averil\r\nBcc: x@other.example", "notices_to": "ada@memorial.example"})
    return number


@pytest.fixture
def inbox(port):
    server = Controller(Inbox(), hostname="127.0.0.1", port=port)
    server.start()
    yield server.handler
    server.stop()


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
