"""Which addresses are a platform's."""

import re

from tutor.models import Platform

# Strict, so that no HTTP client or browser can read another host into it.
_ORIGIN = re.compile(r"(https?)://([a-z0-9.-]+)(?::([0-9]{1,5}))?(?:[/?#]\S*)?")
_USUAL_PORT = {"http": "80", "https": "443"}


def origin_of(url: str) -> str | None:
    """None unless it is https, or http on this machine."""
    if not (match := _ORIGIN.fullmatch(url.lower())):
        return None
    scheme, host, port = match.groups()
    if scheme == "http" and host not in ("localhost", "127.0.0.1"):
        return None
    return f"{scheme}://{host}" + ("" if port in (None, _USUAL_PORT[scheme]) else f":{port}")


def origins_of(platform: Platform) -> list[str]:
    urls = [*platform.origins, platform.login_url, platform.token_url, platform.keys_url]
    return sorted(set(filter(None, map(origin_of, urls))))
