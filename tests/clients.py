"""A browser without JavaScript, for tests that need no real one."""

import re
from html import unescape

from flask.testing import FlaskClient

PASSWORD = "plum kettle orbit"


class Client(FlaskClient):
    def __init__(self, app):
        super().__init__(app, app.response_class, use_cookies=True)

    def send(self, path, fields=(), *, follow=True, **more):
        """POSTs a form, with this browser's CSRF token."""
        token = hidden_field(self.get("/sign-in", follow_redirects=True), "csrf_token", None)
        token = token or hidden_field(self.get("/account"), "csrf_token")
        return self.post(path, data={"csrf_token": token, **dict(fields), **more}, follow_redirects=follow)

    def sign_up(self, username, password=PASSWORD, **fields):
        response = self.send("/sign-up", username=username, password=password, follow=False, **fields)
        assert response.status_code == 303, text_of(response)
        return self

    def sign_in(self, username, password=PASSWORD, path="/sign-in"):
        return self.send(path, username=username, password=password, follow=False)

    @property
    def is_signed_in(self):
        return self.get("/account").status_code == 200


def hidden_field(response, name, *default):
    values = re.findall(rf'name="{name}" value="([^"]*)"', response.text)
    return next(map(unescape, values), *default)


def text_of(response):
    """What a reader sees."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())
