"""An authenticator app that shares no code with the site's, and a clock for both."""

import hmac
import re
from base64 import b32decode
from datetime import timedelta

from tests.clients import PASSWORD
from tutor.models import now


def code_of(key, moment):
    mac = hmac.digest(b32decode(key.replace(" ", "")), (int(moment.timestamp()) // 30).to_bytes(8), "sha1")
    number = int.from_bytes(mac[mac[-1] % 16 :][:4]) % 2**31
    return f"{number % 10**6:06}"


def key_on(page):
    return re.search(r'class="app-key">([^<]+)', page.text)[1]


def recovery_codes_on(page):
    return re.findall(r"\d{5}(?: \d{5}){6}", page.text)


class Clock:
    """The one by which the site checks codes. It moves only when told to."""

    def __init__(self, monkeypatch):
        self.now = now()
        for module in ("authenticators", "forms"):
            monkeypatch.setattr(f"tutor.accounts.{module}.now", lambda: self.now)


class Phone:
    """Turns on two-step sign-in for a client's account, through the pages."""

    def __init__(self, client, clock):
        self._clock, self.key = clock, key_on(client.send("/account/two-step", confirmation=PASSWORD))
        self.recovery_codes = recovery_codes_on(client.send("/account/two-step/app", code=self.code))
        assert self.recovery_codes

    @property
    def code(self):
        return code_of(self.key, self._clock.now)

    def next_code(self):
        self._clock.now += timedelta(seconds=30)
        return self.code
