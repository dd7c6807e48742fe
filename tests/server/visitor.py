"""A visitor with cookies, who fills in forms over real HTTP."""

import http.client
from contextlib import closing
from http.cookies import SimpleCookie

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.conftest import PASSWORD
from tests.markup import input_values, select, texts


class Visitor:
    def __init__(self, port, tls=None, cookies=None):
        self.port, self.tls = port, tls
        self.cookies = SimpleCookie() if cookies is None else cookies

    def ask(self, method, path, body=None, **headers):
        if self.tls:
            connection = http.client.HTTPSConnection("localhost", self.port, timeout=30, context=self.tls)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        headers["Cookie"] = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        with closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
        response.text = response.body.decode(errors="replace")
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)
        return response

    def get(self, path, **headers):
        return self.ask("GET", path, **headers)

    def submit(self, path, **answers):
        """Open the form, send it, confirm it if asked to, and insist that it was taken."""
        form = self.get(path)
        assert form.status == 200
        hidden = {name: value for name in ("csrfmiddlewaretoken", "seen") for value in input_values(form.text, name)}
        origin = f"https://localhost:{self.port}" if self.tls else f"http://127.0.0.1:{self.port}"
        headers = {"Content-Type": MULTIPART_CONTENT, "Origin": origin}
        response = self.ask("POST", path, encode_multipart(BOUNDARY, hidden | answers), **headers)
        if 'name="foreseen"' in response.text:
            sent = select(response.text, "input[type=hidden]")
            confirmed = {each.attributes["name"]: each.attributes["value"] or "" for each in sent}
            response = self.ask("POST", path, encode_multipart(BOUNDARY, confirmed), **headers)
        assert response.status == 302, texts(response.text, ".errorlist, .notice")
        return response

    def set_up(self, link):
        return self.submit(link, username="ada", name="Ada", password=PASSWORD, again=PASSWORD)
