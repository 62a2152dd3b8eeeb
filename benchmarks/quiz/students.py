"""What one student's browser sends: to sign in, to sit the exam, and to practise."""

import asyncio
import json
import random
import re
import time
from dataclasses import dataclass, field

from benchmarks.quiz.browser import Browser
from benchmarks.quiz.course import PASSWORD, Box, Records, Sent, Typed

SAVES_A_WINDOW = 3  # one about every 20 seconds, when a window is a minute
_TOKEN = re.compile(r'name="token" value="([^"]*)"')


@dataclass
class Student:
    number: int
    browser: Browser
    records: Records
    saved: list[Sent] = field(default_factory=list)  # as the server acknowledged
    marked: list[Sent] = field(default_factory=list)
    has_handed_in: bool = False
    _drill: tuple[str, str, list[Box]] | None = None  # its address, its form's token, and its boxes

    async def sign_in(self) -> None:
        await self.browser.visit("sign-in page", "/sign-in")
        form = {"username": f"simulated{self.number}", "password": PASSWORD}
        await self.browser.send("sign in", "/sign-in", form, (303,))

    async def sit(self, cover: str, window: float) -> None:
        """The class starts within one window, works for a third of one, and hands in within another."""
        rng, browser, pause = random.Random(self.number), self.browser, window / SAVES_A_WINDOW
        hand_in_at = time.monotonic() + window + pause + rng.uniform(0, window)
        await asyncio.sleep(rng.uniform(0, window))
        await browser.visit("cover", cover)
        sitting = (await browser.send("start", cover, {"number": 1}, (303,))).location
        await browser.visit("paper", sitting)
        boxes = self.records.in_sitting(int(sitting.rpartition("/")[2]))
        while len(boxes) > 1 and time.monotonic() + (wait := pause * rng.uniform(0.75, 1.25)) < hand_in_at:
            await asyncio.sleep(wait)
            box = boxes.pop()
            typed = box.guess(rng)
            if box.has_preview:
                address = f"{sitting}/variants/{box.variant_id}/preview/{box.part}"
                await browser.send("preview", address, {box.field: typed.values})
            await self._save(sitting, [(box, typed)])
        await asyncio.sleep(hand_in_at - time.monotonic())
        await self._save(sitting, [(box, box.guess(rng)) for box in boxes])  # so that a full paper is marked
        await browser.visit("before handing in", f"{sitting}/hand-in")
        await browser.send("hand in", f"{sitting}/hand-in", {"reopened": "", "in_place": 1}, (204,))
        self.marked += self.saved
        self.has_handed_in = True
        await browser.visit("after handing in", sitting)

    async def open_drill(self, skill: str) -> None:
        address = (await self.browser.send("new problem", "/practice", {"drill": skill}, (303,))).location
        token = _TOKEN.findall(await self.browser.visit("problem", address))[0]
        self._drill = address, token, self.records.in_drill(int(address.rpartition("/")[2]))

    async def answer_drill(self) -> None:
        """Wrongly, and then rightly. Each answer takes until the page with its mark has come."""
        if self._drill is None:
            return
        address, token, boxes = self._drill
        # In one part only: credit might follow through to another, and settle it.
        wrong = [(box, box.wrong[0]) for box in boxes[:1] if box.wrong]
        for sent in filter(None, (wrong, [(box, box.right) for box in boxes])):
            form = {"token": token, "in_place": 1, **_fields(sent)}
            reply = await self.browser.send("drill answer", address, form, (200, 303))
            if reply.location:
                reply = await self.browser.send("drill page", reply.location)
            self.marked += sent
            token = _TOKEN.findall(reply.text)[0]

    async def _save(self, sitting: str, sent: list[Sent]) -> None:
        stamps = {f"stamp-{box.field}": int(time.time() * 1000) for box, _ in sent}
        reply = await self.browser.send("save", f"{sitting}/answers", {**_fields(sent), **stamps})
        if not json.loads(reply.body)["open"]:
            raise self.browser.log.failure("save", "the sitting had ended")
        self.saved += sent


def _fields(sent: list[tuple[Box, Typed]]) -> dict[str, list[str]]:
    return {box.field: typed.values for box, typed in sent}
