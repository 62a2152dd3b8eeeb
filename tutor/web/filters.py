"""Filters and functions that every template can use."""

from collections.abc import MutableMapping
from datetime import datetime
from typing import Any

from flask import Flask
from flask.templating import Environment
from markupsafe import Markup

from question_bank.bank import builtin
from question_bank.catalogue import Skill, Unit
from tutor.web.answers import show_response
from tutor.web.prose import inline, maths, plain, prose


class Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which each import searches name by name: slow on a long page."""
        return super().make_globals(d) if d else self.globals


def init_app(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for function in (moment, counted, prose, inline, plain, maths, diagnosis_name, skill_title):
        app.add_template_filter(function)
    app.add_template_global(zip)
    app.add_template_global(curriculum)
    app.add_template_global(show_response)


def moment(time: datetime) -> Markup:
    """A time in UTC, which site.js turns into the reader's own."""
    text = f"{time.day} {time:%b %Y, %H:%M} UTC"
    return Markup('<time datetime="{}" data-local>{}</time>').format(time.isoformat(timespec="seconds"), text)


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def diagnosis_name(id: str) -> str:
    return builtin().diagnosis_name(id)


def skill_title(id: str) -> str:
    """Old work may name a skill that the bank no longer has."""
    skill = builtin().skills.get(id)
    return skill.title if skill else id


def curriculum() -> list[tuple[Unit, list[Skill]]]:
    """The units and skills that have questions to practise."""
    bank = builtin()
    units = [(unit, [skill for skill in unit.skills if bank.questions_for(skill.id)]) for unit in bank.units]
    return [(unit, skills) for unit, skills in units if skills]
