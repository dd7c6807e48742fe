"""Hand one message to the operator's mail server. Django's own backend cannot send a password that is not ASCII."""

import base64
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from functools import partial

from django.conf import settings

from archive.models import MailFailure
from archive.preservation.captures.addresses import host_in_ascii


class NotSent(Exception):
    def __init__(self, failure: MailFailure, *, for_good: bool = False) -> None:
        self.failure, self.for_good = failure, for_good


def send(to: str, subject: str, body: str) -> None:
    try:
        sender, message = _in_ascii(settings.DEFAULT_FROM_EMAIL), EmailMessage(SMTP.clone(cte_type="7bit"))
        domain = sender.rpartition("@")[2]
        message["From"], message["To"], message["Subject"] = sender, _in_ascii(to), subject
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=domain)
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(body)
        _deliver(message, domain)
    except smtplib.SMTPRecipientsRefused as refusal:
        for_good = all(code >= 500 for code, _words in refusal.recipients.values())
        raise NotSent(MailFailure.RECIPIENT, for_good=for_good) from None
    except UnicodeError:
        raise NotSent(MailFailure.RECIPIENT, for_good=True) from None
    except smtplib.SMTPAuthenticationError:
        raise NotSent(MailFailure.PASSWORD) from None
    except ssl.SSLError:
        raise NotSent(MailFailure.NO_TLS) from None
    except (smtplib.SMTPResponseException, smtplib.SMTPNotSupportedError):
        raise NotSent(MailFailure.REFUSED) from None
    except OSError:
        raise NotSent(MailFailure.UNREACHABLE) from None


def _in_ascii(address: str) -> str:
    name, at, domain = address.rpartition("@")
    return name + at + host_in_ascii(domain)


def _deliver(message: EmailMessage, domain: str) -> None:
    tls = ssl.create_default_context()
    connect = partial(smtplib.SMTP_SSL, context=tls) if settings.EMAIL_USE_SSL else smtplib.SMTP
    with closing(connect(settings.EMAIL_HOST, settings.EMAIL_PORT, domain, timeout=settings.EMAIL_TIMEOUT)) as server:
        server.ehlo_or_helo_if_needed()
        if settings.EMAIL_USE_TLS:
            if not server.has_extn("starttls"):
                raise NotSent(MailFailure.NO_TLS)
            server.starttls(context=tls)
            server.ehlo_or_helo_if_needed()
        if settings.EMAIL_HOST_USER:
            _sign_in(server, settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD)
        server.send_message(message)
        # The message is taken, and would be sent twice if a rude goodbye counted as a failure.
        with suppress(OSError):
            server.quit()


def _sign_in(server: smtplib.SMTP, user: str, password: str) -> None:
    """In UTF-8. smtplib's `login` takes ASCII alone."""
    if (user + password).isascii():
        server.login(user, password)
        return
    plain = "PLAIN" in server.esmtp_features.get("auth", "").upper().split()
    code, words = server.docmd("AUTH", "PLAIN" if plain else "LOGIN")
    for answer in [f"\0{user}\0{password}"] if plain else [user, password]:
        if code == 334:
            code, words = server.docmd(base64.b64encode(answer.encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, words)
