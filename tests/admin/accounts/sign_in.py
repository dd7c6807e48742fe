"""What someone signing in has to hand: a password, a phone, and now and then a link."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from django.db import connections
from django.db.models import F
from django.test import Client
from django_otp.oath import totp

from archive.curation.accounts import two_factor
from archive.models import WrongTries
from archive.values.errors import Refused
from tests.conftest import PASSWORD

NEW_PASSWORD = "lanterns-on-the-far-bank"
CHOSEN = {"password": NEW_PASSWORD, "again": NEW_PASSWORD}


class Phone:
    """An authenticator app, set up for this user."""

    def __init__(self, user):
        self.key = two_factor.new_key()
        self.first_code = code_for(bytes.fromhex(self.key))
        self.recovery_codes = two_factor.turn_on(user, self.key, self.first_code)

    def code(self):
        """The next one, which is accepted a little early. The present one was spent in setting up."""
        return code_for(bytes.fromhex(self.key), ahead=1)


def code_for(key, ahead=0):
    return f"{totp(key, drift=ahead):06}"


def sign_in(username, password=PASSWORD, client=None, **more):
    return (client or Client()).post("/admin/login/", {"username": username, "password": password, **more}, follow=True)


def give_code(client, code):
    return client.post("/admin/login/code/", {"code": code}, follow=True)


def is_in(client):
    return client.get("/admin/people/").status_code == 200


def link_in(text):
    return re.search(r"/admin/link/\w+/", text)[0]


def let_minutes_pass(minutes):
    WrongTries.objects.update(next_try_at=F("next_try_at") - timedelta(minutes=minutes))


def all_at_once(*jobs):
    """Each job on a connection of its own, as in separate workers. Gives each one's result, or its refusal."""
    start = Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            return job()
        except Refused as refusal:
            return refusal
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
