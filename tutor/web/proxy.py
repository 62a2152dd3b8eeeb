"""What the application believes about where a request came from, and where it was sent."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request

from tutor.settings import Settings


def init_app(app: Flask) -> None:
    settings: Settings = app.config["SETTINGS"]
    inner, site, proxies = app.wsgi_app, urlsplit(settings.base_url), settings.proxy_networks

    def behind_proxies(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if site.netloc:
            environ["wsgi.url_scheme"], environ["HTTP_HOST"] = site.scheme, site.netloc
        if forwarded := environ.get("HTTP_X_FORWARDED_FOR"):
            # Each proxy adds the address that it heard from. Only a trusted one is believed.
            sender = _address(environ.get("REMOTE_ADDR"))
            for earlier in map(_address, reversed(forwarded.split(","))):
                if not (sender and earlier and any(sender in network for network in proxies)):
                    break
                sender = earlier
                environ["REMOTE_ADDR"] = str(sender)
        return inner(environ, start_response)

    app.wsgi_app = behind_proxies  # type: ignore[method-assign]


def network() -> str:
    """What limits count by. With IPv6, one subscriber has at least a /64."""
    sender = _address(request.remote_addr)
    return str(ip_network((sender, 64), strict=False) if isinstance(sender, IPv6Address) else sender)


def _address(text: str | None) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address((text or "").strip().partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address
