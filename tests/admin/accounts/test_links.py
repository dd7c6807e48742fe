"""Invitations, sign-in links, and the command that lets an administrator back in."""

import io
import json
import logging

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from archive.curation.accounts import changes, links, two_factor
from archive.curation.accounts.setup import operator
from archive.models import AccountLink, HistoryEntry, Role, User
from memorial.server.logs import DiscreetFormatter
from tests.admin.accounts.sign_in import CHOSEN, NEW_PASSWORD, Phone, all_at_once, give_code, is_in, link_in, sign_in
from tests.admin.conftest import Moderator
from tests.conftest import PASSWORD, make_user


@pytest.fixture
def invitation(as_administrator):
    terms = {"invitee": "Noor Halvane", "role": "reviewer", "sees_confidential": "on"}
    return link_in(as_administrator.submit("account_invite", **terms).text)


def accept(link, **typed):
    return Client().post(link, {"name": "Noor", "username": "noor", **CHOSEN, **typed}, follow=True)


def let_in(*arguments):
    call_command("let_in", *arguments, stdout=(printed := io.StringIO()), stderr=io.StringIO())
    return printed.getvalue()


def test_an_invitation_makes_one_account_on_the_inviters_terms(invitation):
    assert is_in(accept(invitation, role="administrator").client)
    noor = User.objects.get(username="noor")
    assert (noor.role, noor.sees_confidential) == (Role.REVIEWER, True)
    assert accept(invitation, username="noor2").status_code == 404
    assert [each.detail["change"] for each in HistoryEntry.objects.order_by("id")] == ["invited", "joined"]
    assert "noor" not in str([*HistoryEntry.objects.values(), *AccountLink.objects.values()]).lower()


def test_opening_a_link_spends_nothing_and_is_neither_cached_nor_sent_on(invitation, client):
    for response in (client.get(invitation), client.head(invitation), client.get(invitation)):
        assert response.status_code == 200
        assert "no-store" in response["Cache-Control"] and response["Referrer-Policy"] == "same-origin"
    assert not is_in(client) and User.objects.count() == 1


def test_a_links_secret_is_shown_once_and_kept_nowhere(as_administrator, caplog):
    caplog.set_level(logging.DEBUG)
    shown = as_administrator.submit("account_invite", invitee="Noor", role="contributor")
    link = link_in(shown.text)
    assert "no-store" in shown["Cache-Control"]
    kept = as_administrator.text("accounts")
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403
    accept(link)
    assert accept(link).status_code == 404
    kept += str([*AccountLink.objects.values(), *HistoryEntry.objects.values()])
    kept += str([each.get_decoded() for each in Session.objects.all()])
    assert caplog.records
    kept += "".join(map(DiscreetFormatter().format, caplog.records))
    assert link.split("/")[-2] not in kept


def test_an_invitation_expires(invitation, as_administrator):
    AccountLink.objects.update(expires_at=timezone.now())
    assert "ask for a new one" in accept(invitation).text
    assert "has expired, so invite them again" in as_administrator.text("accounts")


def test_an_invitation_can_be_cancelled(invitation, as_administrator):
    assert "Noor Halvane" in as_administrator.text("accounts")
    assert "Noor" not in as_administrator.submit("account_link_cancel", AccountLink.objects.get().pk).text
    assert accept(invitation).status_code == 404


@pytest.mark.parametrize("leaving", ["account", "account_deactivate"])
def test_links_end_when_their_maker_stops_being_an_administrator(invitation, administrator, leaving):
    Moderator(make_user("bo", Role.ADMINISTRATOR)).submit(leaving, administrator.pk, role="reviewer")
    assert accept(invitation).status_code == 404


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ({"username": "ADA"}, "Choose another"),
        ({"username": "ａｄａ"}, "Choose another"),
        ({"username": "(operator)"}, "Use only letters"),
        ({"username": "no\x00or"}, "Use only letters"),
        ({"password": "short", "again": "short"}, "at least 12"),
        ({"again": "something else entirely"}, "Type them again"),
    ],
)
def test_a_mistake_on_the_form_does_not_spend_the_invitation(invitation, typed, advice):
    response = accept(invitation, **typed)
    assert advice in response.text and NEW_PASSWORD not in response.text
    assert is_in(accept(invitation).client)


def test_two_people_opening_one_invitation_at_once_get_one_account(transactional_db):
    token = links.invite(operator(), "Noor", role=Role.REVIEWER, sees_confidential=False).token
    all_at_once(*(lambda name=name: links.accept_invitation(token, name, name, PASSWORD) for name in "abc"))
    assert User.objects.people().count() == 1


def test_a_sign_in_link_sets_a_new_password_and_ends_old_sessions(as_administrator, as_reviewer, reviewer, client):
    link = link_in(as_administrator.submit("account_link", reviewer.pk).text)
    assert "remy" in client.get(link).text and is_in(as_reviewer)
    client.post(link, CHOSEN)
    assert is_in(client) and not is_in(as_reviewer)
    assert not is_in(sign_in("remy").client) and is_in(sign_in("remy", NEW_PASSWORD).client)
    assert Client().post(link, CHOSEN).status_code == 404


def test_a_link_for_a_lost_password_still_asks_for_the_code(as_administrator, reviewer, client):
    phone = Phone(reviewer)
    client.post(link_in(as_administrator.submit("account_link", reviewer.pk).text), CHOSEN)
    assert not is_in(client)
    assert is_in(give_code(client, phone.code()).client)


def test_a_link_for_a_lost_phone_removes_the_authenticator_when_it_is_used(as_administrator, reviewer, client):
    Phone(reviewer)
    link = link_in(as_administrator.submit("account_link", reviewer.pk, resets_authenticator="on").text)
    assert two_factor.is_on(reviewer)
    client.post(link, CHOSEN)
    assert is_in(client) and not two_factor.is_on(reviewer) and not two_factor.recovery_codes(reviewer)


@pytest.mark.parametrize("since", ["a newer link", "a new password", "a deactivation"])
def test_a_sign_in_link_is_ended_by(as_administrator, administrator, reviewer, since):
    link = link_in(as_administrator.submit("account_link", reviewer.pk).text)
    if since == "a newer link":
        as_administrator.submit("account_link", reviewer.pk)
    elif since == "a new password":
        changes.change_password(reviewer, PASSWORD, NEW_PASSWORD)
    else:
        changes.deactivate(administrator, reviewer.pk)
        changes.reactivate(administrator, reviewer.pk)
    assert Client().post(link, CHOSEN).status_code == 404


def test_nobody_makes_a_sign_in_link_for_themselves(as_administrator, administrator):
    assert "Ask another administrator" in as_administrator.submit("account_link", administrator.pk).text
    assert not AccountLink.objects.exists()


def test_let_in_ends_the_wait_and_its_link_resets_password_and_authenticator(administrator, client):
    Phone(administrator)
    two_factor.set_required(administrator, True)
    old_session = Moderator(administrator)
    for _ in range(5):
        sign_in("ada", "a guess")
    report = json.loads(let_in("ADA", "--json"))
    assert report["username"] == "ada" and report["link"].startswith("http://127.0.0.1:8000/admin/link/")
    assert "Enter your code" in sign_in("ada").text
    assert "Set up two-factor sign-in" in client.post(link_in(report["link"]), CHOSEN, follow=True).text
    assert old_session.open("people").url.startswith("/admin/login/")
    assert HistoryEntry.objects.get(detail__change="link-made").actor == operator()


def test_let_in_with_no_username_lists_the_administrators(db):
    operator()
    assert "/admin/setup/" in let_in()
    make_user("ada", Role.ADMINISTRATOR)
    make_user("remy", Role.REVIEWER)
    assert let_in() == "ada  Ada\n"
    listed = [{"username": "ada", "name": "Ada", "active": True, "two_factor": False}]
    assert json.loads(let_in("--json")) == {"administrators": listed}


@pytest.mark.parametrize(
    ("username", "advice"),
    [
        ("nobody", "lists the administrators"),
        ("(operator)", "lists the administrators"),
        ("ad\udce1", "lists the administrators"),
        ("remy", "under Accounts"),
        ("bo", "reactivate it first"),
    ],
)
def test_let_in_refuses_anyone_but_an_active_administrator(reviewer, username, advice):
    operator()
    make_user("bo", Role.ADMINISTRATOR, is_active=False)
    with pytest.raises(CommandError, match=advice) as refusal:
        let_in(username)
    assert refusal.value.returncode == 1 and not AccountLink.objects.exists()
