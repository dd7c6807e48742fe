"""What the three variables mean, and what reaches the log."""

import logging
import sys

import pytest
from django.test import RequestFactory
from django.urls import ResolverMatch

from archive.values.errors import Refused
from memorial.server import environment
from memorial.server.logs import DiscreetFormatter

from .program import refusal


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("", "http://127.0.0.1:8000"),
        (" HTTPS://Names.Example.org:443/ ", "https://names.example.org"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://mémoire.example", "https://xn--mmoire-bva.example"),
    ],
)
def test_the_public_address_is_spelt_as_a_browser_spells_it(monkeypatch, given, read):
    monkeypatch.setenv("MEMORIAL_URL", given)

    assert str(environment.public_address()) == read


@pytest.mark.parametrize(
    "given",
    [
        "example.org",
        "ftp://example.org",
        "https://",
        "https://example.org/names",
        "http://a b",
        "http://[",
        "http://a:x",
    ],
)
def test_an_address_that_cannot_be_ours_is_refused(monkeypatch, given):
    monkeypatch.setenv("MEMORIAL_URL", given)

    with pytest.raises(Refused, match="MEMORIAL_URL"):
        environment.public_address()


@pytest.mark.parametrize(
    "given",
    ["lantern", "mysql://ana:lantern@db/names", "postgres://ana:lantern@db", "postgres://ana:lantern#@db/names"],
)
def test_a_database_address_that_cannot_be_used_is_refused_without_being_quoted(monkeypatch, given):
    monkeypatch.setenv("DATABASE_URL", given)

    with pytest.raises(Refused, match="DATABASE_URL") as caught:
        environment.database()
    assert "lantern" not in str(caught.value)


@pytest.mark.parametrize("variable", ["DATABASE_URL", "MEMORIAL_URL"])
def test_a_bad_variable_gets_one_sentence_and_creates_nothing(on_sqlite, variable):
    assert variable in refusal(on_sqlite.run("serve", "--port", 0, **{variable: "nonsense"}))
    assert not on_sqlite.home.exists()


def test_the_deployment_checks_pass_with_an_https_address(on_sqlite):
    result = on_sqlite.run("check", "--deploy", "--fail-level", "WARNING", MEMORIAL_URL="https://names.example.org")

    assert result.returncode == 0, result.stderr


def test_the_tests_never_see_the_archive_of_whoever_runs_them(on_sqlite):
    show = "from tests.settings import *; print(DATABASES, MEMORIAL_HOME, MEMORIAL_URL)"

    result = on_sqlite.run(
        launcher=("-c", show),
        MEMORIAL_HOME="precious",
        MEMORIAL_URL="https://precious.example",
        DATABASE_URL="postgres:///precious",
    )

    assert "memorial-tests-" in result.stdout
    assert "precious" not in result.stdout


def test_a_failed_request_is_logged_by_its_route_and_without_a_name_or_a_token():
    name, token = "Ilse Varnholt", "t0ken"
    request = RequestFactory().get(f"/admin/setup/{token}/", {"q": name})
    request.resolver_match = ResolverMatch(print, (), {}, route="admin/setup/<token>/")
    try:
        raise LookupError(name) from ValueError(name)
    except LookupError:
        record = logging.LogRecord("django.request", logging.ERROR, "", 0, "Error: %s", (request.path,), sys.exc_info())
    record.request, record.status_code = request, 500

    line = DiscreetFormatter().format(record)

    assert "GET /admin/setup/<token>/ answered 500" in line
    assert all(part in line for part in ("LookupError", "ValueError", __file__))
    assert "Varnholt" not in line
    assert token not in line
