"""Setting up an authenticator, signing in with it, and requiring it."""

import base64
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse

from archive.admin.accounts import sign_in_steps
from archive.curation.accounts import changes, two_factor
from archive.curation.accounts.setup import operator
from archive.models import HistoryEntry, RecoveryCode, Role
from archive.values.errors import Refused
from tests.admin.accounts.sign_in import (
    NEW_PASSWORD,
    Phone,
    all_at_once,
    code_for,
    give_code,
    is_in,
    let_minutes_pass,
    sign_in,
)
from tests.admin.conftest import Moderator
from tests.admin.routes import desk_routes
from tests.conftest import PASSWORD, make_user
from tests.markup import texts


def key_shown(client):
    return base64.b32decode(texts(client.text("two_factor_setup"), "#key")[0].replace(" ", ""))


def codes_in(response):
    return texts(response.text, "#codes li")


def guarded_addresses():
    """Every address in the admin's URL map, but for the few that are open to anyone."""
    open_to_all = {route.name for route in desk_routes() if route.callback.needs is None}
    assert open_to_all == {"login", "login_code", "setup", "link", "language"}
    return {
        each.name: reverse(f"admin:{each.name}", args=[1] * len(each.pattern.converters))
        for each in desk_routes()
        if each.name not in open_to_all
    }


def test_it_is_on_only_once_a_code_confirms_it(as_reviewer, reviewer):
    elsewhere, key = Moderator(reviewer), key_shown(as_reviewer)
    assert key != key_shown(elsewhere)
    assert "not right" in as_reviewer.submit("two_factor_setup", code=code_for(key, ahead=9)).text
    assert not two_factor.is_on(reviewer) and key_shown(as_reviewer) == key
    assert len(codes_in(as_reviewer.submit("two_factor_setup", code=code_for(key)))) == 10
    assert two_factor.is_on(reviewer)
    assert is_in(as_reviewer) and not is_in(elsewhere)


def test_recovery_codes_are_shown_once_and_kept_only_as_digests(as_reviewer):
    typed = {"code": code_for(key_shown(as_reviewer))}
    codes = codes_in(as_reviewer.submit("two_factor_setup", **typed))
    reloaded = as_reviewer.post(reverse("admin:two_factor_setup"), typed, follow=True).text
    assert "You have 10 recovery codes left" in reloaded
    sessions = [each.get_decoded() for each in Session.objects.all()]
    kept = reloaded + str([*RecoveryCode.objects.values(), *HistoryEntry.objects.values(), *sessions])
    assert codes and not [code for code in codes if code in kept or code.replace("-", "") in kept]


def test_a_password_alone_reaches_no_route_of_the_admin(administrator):
    Phone(administrator)
    client = sign_in("ada").client
    for name, address in guarded_addresses().items():
        for response in (client.get(address), client.post(address)):
            assert response.status_code == 302, name
            assert response.url.split("?")[0] == ("/admin/" if name == "logout" else "/admin/login/"), name


def test_a_code_leads_on_to_the_screen_that_was_asked_for(reviewer):
    code = Phone(reviewer).code()
    client = sign_in("remy", next="/admin/events/").client
    assert give_code(client, f" {code[:3]} {code[3:]}").redirect_chain == [("/admin/events/", 302)]


def test_a_code_may_be_typed_in_arabic_digits(reviewer):
    code = Phone(reviewer).code().translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    assert is_in(give_code(sign_in("remy").client, code).client)


def test_a_code_without_the_password_opens_nothing(reviewer, client):
    assert "Sign in again" in give_code(client, Phone(reviewer).code()).text
    assert not is_in(client)


def test_no_code_works_twice(reviewer):
    phone = Phone(reviewer)
    assert not is_in(give_code(sign_in("remy").client, phone.first_code).client)
    for code in (phone.code(), phone.recovery_codes[0].upper().replace("-", " ")):
        assert is_in(give_code(sign_in("remy").client, code).client)
        assert "used already" in give_code(sign_in("remy").client, code).text
    assert two_factor.recovery_codes(reviewer).count() == 9


def test_one_code_sent_twice_at_once_works_once(transactional_db):
    phone = Phone(user := make_user("remy", Role.REVIEWER))
    for code in (phone.code(), phone.recovery_codes[0]):
        results = all_at_once(*[lambda code=code: two_factor.check_code(user, code)] * 2)
        assert sorted(isinstance(each, Refused) for each in results) == [False, True]


def test_someone_elses_codes_do_not_work(reviewer, contributor):
    Phone(reviewer)
    other = Phone(contributor)
    for code in (other.code(), other.recovery_codes[0]):
        assert not is_in(give_code(sign_in("remy").client, code).client)


def test_wrong_codes_bring_a_wait_that_giving_the_password_again_does_not_end(reviewer):
    phone = Phone(reviewer)
    for wrong in ("12345", "abcdef", "------", "²²²²²²", "1234567"):
        give_code(sign_in("remy").client, wrong)
    client = sign_in("remy").client
    assert "Try again in 1 minute" in give_code(client, phone.code()).text
    let_minutes_pass(1)
    assert is_in(give_code(client, phone.code()).client)


@pytest.mark.parametrize("since", ["time", "a new password", "a deactivation"])
def test_a_half_finished_sign_in_is_ended_by(reviewer, monkeypatch, since):
    phone = Phone(reviewer)
    if since == "time":
        monkeypatch.setattr(sign_in_steps, "CODE_AWAITED_FOR", timedelta(seconds=-1))
    client = sign_in("remy").client
    if since == "a new password":
        changes.change_password(reviewer, PASSWORD, NEW_PASSWORD)
    elif since == "a deactivation":
        changes.deactivate(operator(), reviewer.pk)
    assert "Sign in again" in give_code(client, phone.code()).text


def test_new_recovery_codes_need_the_password_and_replace_the_old(reviewer):
    old, client = Phone(reviewer).recovery_codes, Moderator(reviewer)
    assert not codes_in(client.submit("two_factor_codes", password="a guess"))
    sent = {"password": PASSWORD, "seen": client.seen("two_factor_codes")}
    new = codes_in(client.submit("two_factor_codes", **sent))
    assert "they still work" in client.submit("two_factor_codes", **sent).text
    assert not is_in(give_code(sign_in("remy").client, old[0]).client)
    assert "have 9 left" in give_code(sign_in("remy").client, new[0]).text


def test_turning_it_off_needs_the_password(reviewer):
    Phone(reviewer)
    client = Moderator(reviewer)
    assert "not your password" in client.submit("two_factor_off", password="a guess").text
    assert two_factor.is_on(reviewer)
    client.submit("two_factor_off", password=PASSWORD)
    assert is_in(sign_in("remy").client) and not RecoveryCode.objects.exists()


def test_moving_to_another_phone_needs_the_password_and_a_code_from_it(reviewer):
    old, client = Phone(reviewer), Moderator(reviewer)
    key = key_shown(client)
    assert not codes_in(client.submit("two_factor_setup", code=code_for(key), password="a guess"))
    assert not codes_in(client.submit("two_factor_setup", code=old.code(), password=PASSWORD))
    assert is_in(give_code(sign_in("remy").client, old.code()).client)
    assert codes_in(client.submit("two_factor_setup", code=code_for(key), password=PASSWORD))
    assert not is_in(give_code(sign_in("remy").client, old.recovery_codes[0]).client)
    assert is_in(give_code(sign_in("remy").client, code_for(key, ahead=1)).client)


def test_an_administrator_sets_it_up_before_requiring_it(as_administrator, administrator):
    assert "for yourself first" in as_administrator.submit("accounts_two_factor", required="on").text
    Phone(administrator)
    client = Moderator(administrator)
    client.submit("accounts_two_factor", required="on")
    assert two_factor.is_required()
    assert "Move to another phone" in client.submit("two_factor_off", password=PASSWORD).text
    with pytest.raises(Refused, match="must use"):
        two_factor.turn_off(administrator, PASSWORD)
    client.submit("accounts_two_factor")
    assert not two_factor.is_required()


def test_where_it_is_required_someone_without_it_can_only_set_it_up_or_sign_out(as_administrator, administrator):
    two_factor.set_required(operator(), True)
    for name, address in guarded_addresses().items():
        if name not in ("two_factor_setup", "logout"):
            for response in (as_administrator.get(address), as_administrator.post(address)):
                assert (response.status_code, response.url) == (302, "/admin/two-factor/set-up/"), name
    assert Moderator(administrator).post("/admin/logout/").url == "/admin/login/"
    as_administrator.submit("two_factor_setup", code=code_for(key_shown(as_administrator)))
    assert is_in(as_administrator)
