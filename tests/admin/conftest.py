import pytest
from django.test import Client
from django.urls import reverse

from tests.markup import input_values


class Moderator(Client):
    """A signed-in client that fills in forms as a browser would."""

    def __init__(self, user):
        super().__init__()
        self.force_login(user)

    def open(self, name, *arguments, **query):
        return self.get(reverse(f"admin:{name}", args=arguments), query)

    def text(self, name, *arguments, **query):
        response = self.open(name, *arguments, **query)
        assert response.status_code == 200
        return response.text

    def seen(self, name, *arguments):
        """What the form on this screen carries to say which state of the record it shows."""
        return next(iter(input_values(self.open(name, *arguments).text, "seen")), "")

    def send(self, route, *arguments, **data):
        """Open the screen, then send its form. fact_born_place stands for the input fact-born-place."""
        data = {key.replace("_", "-") if key.startswith("fact_") else key: value for key, value in data.items()}
        if "seen" not in data:
            data["seen"] = self.seen(route, *arguments)
        return self.post(reverse(f"admin:{route}", args=arguments), data, follow=True)

    def submit(self, route, *arguments, **data):
        """Send the form and, if it shows first what it will do in public, confirm that."""
        return self.confirmed(self.send(route, *arguments, **data))

    def confirmed(self, response):
        return self.confirm(response) if asks_to_confirm(response) else response

    def confirm(self, response, **more):
        data = {"foreseen": [response.context["foreseen"].mark()], **more}
        for name, value in response.context["sent"]:
            data.setdefault(name, []).append(value)
        return self.post(response.wsgi_request.get_full_path(), data, follow=True)


def asks_to_confirm(response):
    return "admin/changes/confirm.html" in [each.name for each in response.templates]


@pytest.fixture
def as_contributor(contributor):
    return Moderator(contributor)


@pytest.fixture
def as_reviewer(reviewer):
    return Moderator(reviewer)


@pytest.fixture
def as_administrator(administrator):
    return Moderator(administrator)
