"""Roles, the confidential permission, deactivating, and changing one's password."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from archive.curation.accounts import changes, links, two_factor
from archive.curation.accounts.setup import operator
from archive.curation.transactions import NotAllowed
from archive.models import HistoryEntry, Role, User
from archive.values.errors import Refused
from tests.admin.accounts.sign_in import CHOSEN, NEW_PASSWORD, all_at_once, is_in, sign_in
from tests.admin.conftest import Moderator
from tests.conftest import PASSWORD, make_user

CHANGES = {
    "role": lambda user, id_: changes.change_access(user, id_, role=Role.REVIEWER, sees_confidential=True),
    "deactivate": changes.deactivate,
    "reactivate": changes.reactivate,
    "link": lambda user, id_: links.make_sign_in_link(user, id_, resets_authenticator=True),
}


def test_a_new_role_and_permission_hold_from_the_next_request(as_administrator, as_contributor, contributor):
    assert as_contributor.open("fields").status_code == 403
    as_administrator.submit("account", contributor.pk, role="reviewer", sees_confidential="on")
    assert as_contributor.open("fields").status_code == 200
    assert User.objects.get(pk=contributor.pk).sees_confidential
    told = as_administrator.text("account", contributor.pk)
    assert "Ada changed what this account may do" in told and "may see them" in told


def test_the_history_of_a_change_holds_ids_and_no_names(administrator, contributor):
    for change in ("role", "link", "deactivate", "reactivate"):
        CHANGES[change](administrator, contributor.pk)
    entries = HistoryEntry.objects.all()
    assert [(each.actor, each.detail["account"]) for each in entries] == [(administrator, contributor.pk)] * 4
    assert "cora" not in str(list(entries.values())).lower()


def test_one_administrator_does_not_silently_undo_anothers_change(as_administrator, contributor):
    seen = as_administrator.seen("account", contributor.pk)
    CHANGES["role"](make_user("bo", Role.ADMINISTRATOR), contributor.pk)
    response = as_administrator.submit("account", contributor.pk, role="contributor", seen=seen)
    assert "changed while you had it open" in response.text
    assert User.objects.get(pk=contributor.pk).role == Role.REVIEWER


def test_deactivating_signs_out_at_once_and_reactivating_revives_no_session(as_administrator, reviewer):
    at_work, asleep = Moderator(reviewer), Moderator(reviewer)
    as_administrator.submit("account_deactivate", reviewer.pk)
    assert not is_in(at_work) and not is_in(sign_in("remy").client)
    as_administrator.submit("account_reactivate", reviewer.pk)
    assert not is_in(asleep)
    assert is_in(sign_in("remy").client)


def test_the_last_active_administrator_stays(as_administrator, administrator):
    operator()
    make_user("bo", Role.ADMINISTRATOR, is_active=False)
    advice = "Make someone else an administrator first"
    assert advice in as_administrator.submit("account", administrator.pk, role="reviewer").text
    assert advice in as_administrator.submit("account_deactivate", administrator.pk).text
    with pytest.raises(Refused, match=advice):
        changes.deactivate(operator(), administrator.pk)
    assert as_administrator.open("accounts").status_code == 200


def test_an_administrator_with_a_successor_can_step_down(as_administrator, administrator):
    make_user("bo", Role.ADMINISTRATOR)
    response = as_administrator.submit("account", administrator.pk, role="reviewer")
    assert (response.status_code, response.request["PATH_INFO"]) == (200, "/admin/")
    assert as_administrator.open("accounts").status_code == 403


def test_two_administrators_cannot_both_leave_at_once(transactional_db):
    both = [make_user(name, Role.ADMINISTRATOR) for name in ("ada", "bo")]
    all_at_once(*(lambda user=user: changes.deactivate(user, user.pk) for user in both))
    assert User.objects.filter(is_active=True).count() == 1


def test_an_administrator_demoted_a_moment_ago_can_change_nothing(administrator, contributor):
    CHANGES["role"](make_user("bo", Role.ADMINISTRATOR), administrator.pk)
    with pytest.raises(NotAllowed):
        changes.deactivate(administrator, contributor.pk)


def test_a_request_under_way_cannot_undo_a_password_reset(reviewer):
    link = links.make_sign_in_link(operator(), reviewer.pk, resets_authenticator=False)
    links.use_sign_in_link(link.token, NEW_PASSWORD)
    with pytest.raises(NotAllowed, match="Sign in again"):
        changes.change_password(reviewer, PASSWORD, "the-old-sessions-own-choice")


def test_only_an_administrator_changes_accounts(reviewer, contributor):
    for change in (
        *CHANGES.values(),
        links.cancel,
        lambda user, _: links.invite(user, "Noor", role=Role.CONTRIBUTOR, sees_confidential=False),
        lambda user, _: two_factor.set_required(user, False),
    ):
        with pytest.raises(NotAllowed):
            change(reviewer, contributor.pk)


def test_the_operator_is_never_listed_changed_or_signed_in_to(as_administrator, administrator):
    built_in = operator()
    assert "perator" not in as_administrator.text("accounts") + as_administrator.text("accounts_two_factor")
    for route in ("account", "account_deactivate", "account_reactivate", "account_link"):
        assert as_administrator.submit(route, built_in.pk, role="reviewer").status_code == 404
    for change in CHANGES.values():
        with pytest.raises(Refused, match="no such account"):
            change(administrator, built_in.pk)
    built_in.set_password(PASSWORD)
    built_in.save()
    assert "do not match" in sign_in(built_in.username).text


def test_an_impossible_number_in_an_address_finds_nothing(as_administrator):
    assert as_administrator.open("account", 10**30).status_code == 404
    assert as_administrator.submit("account_link_cancel", 10**30).status_code == 409


def test_the_list_takes_the_same_queries_however_long_it_is(as_administrator, administrator):
    def queries(number):
        make_user(f"helper{number}", Role.CONTRIBUTOR)
        links.invite(administrator, "Noor", role=Role.REVIEWER, sees_confidential=False)
        as_administrator.text("accounts")
        with CaptureQueriesContext(connection) as captured:
            as_administrator.text("accounts")
        return len(captured)

    assert queries(1) == queries(2)


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(as_reviewer, reviewer):
    elsewhere = Moderator(reviewer)
    assert "not your password" in as_reviewer.submit("password_change", old="a guess", **CHOSEN).text
    assert is_in(elsewhere)
    as_reviewer.submit("password_change", old=PASSWORD, **CHOSEN)
    assert is_in(as_reviewer) and not is_in(elsewhere)
    assert is_in(sign_in("remy", NEW_PASSWORD).client)
