from base64 import b32encode
from datetime import UTC, datetime

import pytest

from tests.phones import code_of
from tutor.accounts import totp

SECRET = b32encode(b"12345678901234567890").decode()
# RFC 6238, appendix B, for SHA-1. A code of six digits is the end of one of eight.
PUBLISHED = {
    59: "94287082",
    1111111109: "07081804",
    1111111111: "14050471",
    1234567890: "89005924",
    2000000000: "69279037",
    20000000000: "65353130",
}


def at(seconds):
    return datetime.fromtimestamp(seconds, UTC)


@pytest.mark.parametrize(("seconds", "code"), PUBLISHED.items())
def test_the_site_and_the_tests_phone_agree_with_the_rfc(seconds, code):
    assert totp.step_of(SECRET, code[2:], at(seconds)) == seconds // 30
    assert code_of(SECRET, at(seconds)) == code[2:]


def test_a_code_is_good_for_its_own_step_and_the_next():
    steps = [totp.step_of(SECRET, "005924", at(1234567890 + later)) for later in (-1, 0, 59, 60)]
    assert steps == [None, 41152263, 41152263, None]
