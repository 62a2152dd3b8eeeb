"""The form that describes a regrade. It offers only the ways that suit the question and its part."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from flask_wtf import FlaskForm
from wtforms import BooleanField, RadioField, SelectChoice, SelectField, StringField
from wtforms.validators import InputRequired, Length

from question_bank import markup
from question_bank.bank import Bank
from question_bank.mending import AcceptMistake, NewKey, NewPolicy, NewPrecision, OptionVerdict
from question_bank.parts.typed import ACCEPT_NAMES
from tutor.corrections.forms import reason_field
from tutor.corrections.regrading import changes
from tutor.corrections.regrading.subject import Subject
from tutor.corrections.report import rule_of
from tutor.web.filters import counted

_ROLES = {"key": "The key", "also": "Another right answer", "approximate": "The rule of thumb"}
_MEASURES = {"decimals": "decimal places", "digits": "significant digits", "tolerance": "% either way"}
_VERDICTS = {"accepted": "is accepted too", "right": "is right", "wrong": "is wrong"}
_WAYS = {
    "revision": "Use the question's new revision",
    "key": "Type a new key",
    "diagnosis": "Accept an answer that was marked as a mistake",
    "option": "Change which option is right",
    "precision": "Change the precision",
    "policy": "Change whether the rule of thumb is accepted",
    "accept-either": "Accept the exact value or the rule of thumb, wherever there are both",
    "full-marks": "Void the question, with full marks for everyone",
    "left-out": "Void the question, and leave it out of the mark",
    "mark-again": "Mark again under the course's present rules and credit",
}


class Unsuitable(ValueError):
    """The change cannot be made as it was typed."""


def _choices(labels: Mapping[str, str]) -> list[SelectChoice]:
    return [SelectChoice(value, label) for value, label in labels.items()]


def _formula(label: str, **options: Any) -> Any:
    plain = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false", "class": "typed"}
    return StringField(
        label, [Length(max=500)], filters=[lambda text: (text or "").strip()], render_kw=plain, **options
    )


def _menu(label: str, labels: Mapping[str, str]) -> Any:
    return SelectField(label, choices=_choices(labels), validate_choice=False)


class RegradeForm(FlaskForm):  # type: ignore[misc]
    way = RadioField("What should change?", [InputRequired("Choose what should change.")])
    role = _menu("This formula is", _ROLES)
    formula = _formula(
        "Formula", description="It is worked out from each student's own figures. Write * for times."
    )
    upper = _formula("Formula for the other end")
    amount = StringField(
        "Mark to", [Length(max=12)], render_kw={"inputmode": "decimal", "autocomplete": "off"}
    )
    measure = _menu("Counted in", _MEASURES)
    accept = _menu("Full marks for", {value: name.capitalize() for value, name in ACCEPT_NAMES.items()})
    diagnosis = _menu("Mark as right", {})
    option = _menu("The option", {})
    verdict = _menu("From now on it", _VERDICTS)
    where = _formula(
        "Only where", description="A condition, such as fit.x.coef < 0. Leave it blank for every variant."
    )
    everywhere = BooleanField("In every quiz of this course, including those still to be set")
    reason = reason_field(
        "Reason", "Students whose marks change will see it, so do not give the answer away."
    )

    def offer(
        self, subject: Subject | None, part: str, given: Mapping[str, int], bank: Bank, in_a_quiz: bool
    ) -> None:
        self._subject, self._part, self._bank = subject, part, bank
        ways = {"mark-again"} | ({"accept-either"} if subject is None else set())
        if subject:
            asked = subject.example.parts[part]
            names = {*given, *asked.wrong_answers()} - set(asked.accepted)
            self.diagnosis.choices = _choices(
                {
                    id: f"{markup.to_plain(bank.diagnosis_name(id))} ({counted(given.get(id, 0), 'student')})"
                    for id in sorted(names, key=lambda id: (-given.get(id, 0), id))
                }
            )
            options = subject.options(part)
            self.option.choices = _choices(
                {name: markup.to_plain(text)[:120] for name, text in options.items()}
            )
            is_typed = asked.kind in ("number", "change", "interval", "expression")
            suits = {
                "revision": subject.new_revision is not None,
                "key": is_typed,
                "precision": is_typed,
                "policy": "Accepts" in dict(rule_of(asked)),
                "diagnosis": bool(names) and not options,
                "option": bool(options),
                "full-marks": in_a_quiz,
                "left-out": in_a_quiz,
            }
            ways |= {way for way, is_on in suits.items() if is_on}
            if not self.is_submitted():
                self.formula.data = subject.declared_key(bank, part)
                self.way.data = "revision" if subject.new_revision else None
        self.way.choices = _choices({way: label for way, label in _WAYS.items() if way in ways})

    def change(self) -> tuple[changes.Change, str]:
        """With a summary for staff."""
        way, subject = self.way.data, self._subject
        if way in ("mark-again", "accept-either"):
            return changes.MarkAgain() if way == "mark-again" else changes.AcceptEither(), f"{_WAYS[way]}."
        assert subject is not None
        change: changes.Change
        if way in ("full-marks", "left-out"):
            return changes.VoidQuestion(full_marks=way == "full-marks"), f"{_WAYS[way]}."
        if way == "revision":
            change, summary = changes.NewRevision(revision=subject.new_revision or ""), _WAYS[way]
        else:
            edit, summary = self._edit(subject)
            change = changes.EditPart(edit=edit, revisions=subject.revisions)
            summary = f"{markup.to_plain(subject.example.parts[self._part].label)}: {summary}"
        if fault := subject.why_not(change):
            raise Unsuitable(f"That cannot be done: {fault.partition('; declare it')[0].rstrip('.')}.")
        return change, f"{summary}."

    def _edit(self, subject: Subject) -> tuple[changes.AnyEdit, str]:
        part = self._part
        match self.way.data:
            case "key":
                is_interval = subject.example.parts[part].kind == "interval"
                formulas = (self.formula.data, self.upper.data) if is_interval else (self.formula.data,)
                role = _chosen(self.role)
                return NewKey(
                    part=part, formulas=formulas, role=role
                ), f"{_ROLES[role].lower()} is {' to '.join(formulas)}"
            case "precision":
                amount, measure = self._amount(), _chosen(self.measure)
                precision = NewPrecision(
                    part=part, measure=measure, amount=amount / 100 if measure == "tolerance" else amount
                )
                return precision, f"marked to {amount} {_MEASURES[measure]}"
            case "policy":
                accept = _chosen(self.accept)
                return NewPolicy(
                    part=part, accept=accept
                ), f"full marks for {ACCEPT_NAMES[accept].removeprefix('by ')}"
            case "diagnosis":
                name = markup.to_plain(self._bank.diagnosis_name(diagnosis := _chosen(self.diagnosis)))
                return AcceptMistake(part=part, diagnosis=diagnosis), f"“{name}” is accepted"
        option, verdict, where = _chosen(self.option), _chosen(self.verdict), self.where.data
        summary = f"the option “{markup.to_plain(subject.options(part)[option])}” {_VERDICTS[verdict]}"
        edit = OptionVerdict(part=part, option=option, verdict=verdict, where=where)
        return edit, f"{summary} where {where}" if where else summary

    def _amount(self) -> Decimal:
        try:
            amount = Decimal((self.amount.data or "").replace(",", ".").rstrip("% "))
        except InvalidOperation:
            amount = Decimal("NaN")
        if not amount.is_finite() or abs(amount) > 100:
            raise Unsuitable("Give the precision as a number, such as 2.")
        return amount


def _chosen(menu: Any) -> Any:
    if menu.data not in [choice.value for choice in menu.choices]:
        raise Unsuitable(f"Choose from the menu under “{menu.label.text}”.")
    return menu.data
