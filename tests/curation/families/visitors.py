"""Someone with no account, filling in the public forms as a browser would."""

from django.test import Client

from tests.markup import input_values


def send(address, client=None, headers=None, **answers):
    client = client or Client(enforce_csrf_checks=True)
    token = input_values(client.get(address).text, "token")[0]
    return client.post(address, {"token": token, **answers}, headers=headers)


def write(person=None, kind="memory", text="She taught me to swim.", **more):
    return send(f"/write/?person={person}" if person else "/write/", kind=kind, text=text, **more)
