"""As much of a browser as the server can tell, and light enough to share its cores."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import unescape
from time import perf_counter
from urllib.parse import urlencode

HOST = "127.0.0.1"

_TIMEOUT_SECONDS = 15  # as long as a sitting's page waits
_CSRF = re.compile(r'name="csrf_token"[^>]* value="([^"]*)"')
_STATIC = re.compile(r'(?:href|src)="(/static/[^"]*)"')
_PLOT = re.compile(r'<img src="([^"]*/exhibits/[^"]*)"')


class Failed(Exception):
    """A request went wrong. It has been counted, and its student gives up."""


@dataclass
class Log:
    """Each request's wait in milliseconds, by its kind."""

    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)

    def failure(self, kind: str, cause: object) -> Failed:
        self.errors[f"{kind}: {cause}"] += 1
        return Failed()

    def overall(self, but: str = "") -> dict[str, float]:
        return _spread(wait for kind, waits in self.waits.items() if kind != but for wait in waits)

    def by_kind(self) -> dict[str, dict[str, float]]:
        return {kind: _spread(waits) for kind, waits in self.waits.items()}


def _spread(waits: Iterable[float]) -> dict[str, float]:
    ranked, cuts = sorted(waits), {"median_ms": 0.5, "p95_ms": 0.95, "worst_ms": 1}
    found = {name: round(ranked[round(cut * (len(ranked) - 1))], 1) for name, cut in cuts.items() if ranked}
    return {"requests": len(ranked), **found}


@dataclass(frozen=True)
class Reply:
    status: int
    location: str
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()


class Browser:
    """One connection, kept open, with cookies and a cache. It never sends a request twice."""

    def __init__(self, port: int, log: Log) -> None:
        self.log, self._port = log, port
        self._cookies: dict[str, str] = {}
        self._cached: set[str] = set()
        self._csrf_token = ""
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def visit(self, kind: str, path: str) -> str:
        """A page, and whichever of the static files and plots that it names are not yet cached."""
        page = (await self.send(kind, path)).text
        if found := _CSRF.search(page):
            self._csrf_token = found[1]
        for linked, pattern in (("static file", _STATIC), ("plot", _PLOT)):
            for address in pattern.findall(page):
                if address not in self._cached:
                    self._cached.add(address)
                    await self.send(linked, unescape(address))
        return page

    async def send(
        self, kind: str, path: str, form: Mapping[str, object] | None = None, expect: tuple[int, ...] = (200,)
    ) -> Reply:
        began = perf_counter()
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                reply = await self._exchange(self._request(path.partition("#")[0], form))
        except (OSError, EOFError) as error:
            self.close()
            raise self.log.failure(kind, type(error).__name__) from error
        finally:
            self.log.waits[kind].append(1000 * (perf_counter() - began))
        if reply.status not in expect:
            raise self.log.failure(kind, reply.status)
        return reply

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None

    def _request(self, path: str, form: Mapping[str, object] | None) -> bytes:
        body = "" if form is None else urlencode({**form, "csrf_token": self._csrf_token}, doseq=True)
        lines = [f"{'POST' if body else 'GET'} {path} HTTP/1.1", f"Host: {HOST}:{self._port}"]
        lines += ["Accept-Encoding: gzip", f"Cookie: {'; '.join(self._cookies.values())}"]
        if body:
            lines += ["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"]
        return "\r\n".join([*lines, "", body]).encode()

    async def _exchange(self, request: bytes) -> Reply:
        if self._streams is None or self._streams[0].at_eof():  # the server closes one that is idle
            self.close()
            self._streams = await asyncio.open_connection(HOST, self._port, limit=2**20)
        reader, writer = self._streams
        writer.write(request)
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().splitlines()
        headers = {}
        for line in lines:
            name, _, value = line.partition(": ")
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                self._cookies[value.partition("=")[0]] = value.partition(";")[0]
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        return Reply(int(status.split()[1]), headers.get("location", ""), body)


async def in_turn[T](items: Iterable[T], do: Callable[[T], Awaitable[object]], at_once: int) -> float:
    """Works through the items as fast as the server answers, and returns the seconds that it took."""
    began, waiting = perf_counter(), iter(items)

    async def work() -> None:
        for item in waiting:
            with suppress(Failed):
                await do(item)

    await asyncio.gather(*(work() for _ in range(at_once)))
    return perf_counter() - began
