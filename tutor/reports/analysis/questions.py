"""How each question of a quiz performed."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from question_bank.parts import Part
from question_bank.parts.choice import ChoicePart
from question_bank.variant import Variant
from tutor.models import Quiz
from tutor.reports.analysis import flags
from tutor.reports.analysis.evidence import Dealt, Evidence, Response
from tutor.reports.analysis.flags import RIGHT, Showing
from tutor.reports.analysis.statistics import Estimate, Values, correlation, proportion

OTHER = "other"
_OPTION = "option:"
_EXAMPLES = 2
_RULE_OF_THUMB = ("approximation-for-exact", "approximation-too-coarse")


@dataclass(frozen=True)
class PartReport:
    name: str
    part: Part  # in one of the variants
    blank: int
    # RIGHT, a diagnosis, a choice of options that has none, or OTHER.
    groups: dict[str, list[tuple[Dealt, Response]]]

    @property
    def answered(self) -> int:
        return sum(map(len, self.groups.values()))

    @property
    def right(self) -> Estimate | None:
        return proportion(len(self.groups.get(RIGHT, ())), self.answered)

    @property
    def wrong(self) -> list[tuple[str, list[tuple[Dealt, Response]]]]:
        """The commonest first."""
        return sorted(
            (each for each in self.groups.items() if each[0] != RIGHT), key=lambda each: -len(each[1])
        )

    def commonest(self, group: str) -> list[tuple[int, int]]:
        """The answers that most students gave alike to one variant: an attempt's id, and how many gave it."""
        alike = defaultdict(list)
        for dealt, response in self.groups[group]:
            alike[dealt.variant_id, flags.spelling(response.text)].append(response.attempt_id)
        return [(ids[0], len(ids)) for ids in sorted(alike.values(), key=len, reverse=True)[:_EXAMPLES]]

    @cached_property
    def rule_of_thumb(self) -> Estimate | None:
        """The share of answers that used it, whether or not it scored. None if the part has no such rule."""
        used = sum(_used_the_rule(response) for group in self.groups.values() for _, response in group)
        return proportion(used, self.answered) if used or self.part.comparison() else None

    @cached_property
    def doubt(self) -> str | None:
        given = [
            (group, dealt.rest) for group, all in self.groups.items() for dealt, _ in all if dealt.counts
        ]
        groups, rests = [group for group, _ in given], np.array([rest for _, rest in given])
        typed = [(dealt.variant_id, each.text) for dealt, each in self.groups.get(OTHER, ()) if dealt.counts]
        agreement = flags.doubt_from_agreement(typed, groups.count(RIGHT), len(groups))
        return agreement or flags.doubt_about_key(groups, rests)


@dataclass(frozen=True)
class QuestionReport:
    """One question in one item. An item that draws from skills has several."""

    item_id: int
    number: str  # the item's place in the quiz
    dealt: list[Dealt]
    variants: Mapping[str, Variant]

    @property
    def variant(self) -> Variant:
        return self.variants[self.dealt[0].variant_id]

    @property
    def is_void(self) -> bool:
        return all(each.is_void for each in self.dealt)

    @cached_property
    def counted(self) -> list[Dealt]:
        return [each for each in self.dealt if each.counts]

    @property
    def difficulty(self) -> Estimate | None:
        """The mean share of its points, so higher is easier."""
        return proportion(float(self._shares.sum()), len(self.counted))

    @property
    def discrimination(self) -> Estimate | None:
        return correlation(self._shares, self._rests)

    @cached_property
    def parts(self) -> list[PartReport]:
        return [self._part(name, part) for name, part in self.variant.parts.items()]

    @cached_property
    def by_variant(self) -> list[Showing[str]]:
        return self._showings([each.variant_id for each in self.counted])

    @cached_property
    def by_scenario(self) -> list[Showing[str]]:
        """With a large pool few students share a variant, but many share its story."""
        found = self._showings([self.variants[each.variant_id].scenario or "" for each in self.counted])
        return found if len(found) > 1 else []

    @property
    def key_in_doubt(self) -> bool:
        return any(part.doubt for part in self.parts)

    @property
    def has_unfair_variant(self) -> bool:
        return any(each.is_unfair for each in (*self.by_variant, *self.by_scenario))

    def attempt_ids(self, part: str, group: str, variant: str, scenario: str) -> list[int]:
        """Of the answers that meet each condition that is not empty, with the same typing together."""
        found = [
            (report.name, response.text, response.attempt_id)
            for report in self.parts
            for name, members in report.groups.items()
            for dealt, response in members
            if part in ("", report.name)
            and (group in ("", name) or (group == "rule-of-thumb" and _used_the_rule(response)))
            and variant in ("", dealt.variant_id)
            and scenario in ("", self.variants[dealt.variant_id].scenario)
        ]
        return [id for _, _, id in sorted(found)]

    def _showings(self, keys: list[str]) -> list[Showing[str]]:
        return flags.showings(keys, self._shares, self._rests) if keys else []

    def _part(self, name: str, part: Part) -> PartReport:
        groups = defaultdict(list)
        for dealt in self.dealt:
            if response := dealt.responses.get(name):
                groups[_group(self.variants[dealt.variant_id].parts[name], response)].append(
                    (dealt, response)
                )
        blank = sum(name not in dealt.responses and not dealt.is_waiting for dealt in self.dealt)
        return PartReport(name, part, blank, dict(groups))

    @cached_property
    def _shares(self) -> Values:
        return np.array([min(1.0, each.score / each.points) for each in self.counted])

    @cached_property
    def _rests(self) -> Values:
        return np.array([each.rest for each in self.counted])


def question_reports(quiz: Quiz, evidence: Evidence) -> list[QuestionReport]:
    """In the quiz's order, for those whose variants were read. Questions since removed come last."""
    numbers, first = {}, 1
    for item in quiz.items:
        numbers[item.id] = str(first) if item.count == 1 else f"{first}–{first + item.count - 1}"
        first += item.count
    places = {id: place for place, id in enumerate(numbers)}
    grouped = defaultdict(list)
    for paper in evidence.papers.values():
        for dealt in paper:
            if variant := evidence.variants.get(dealt.variant_id):
                grouped[places.get(dealt.item_id, first), dealt.item_id, variant.question].append(dealt)
    return [
        QuestionReport(item_id, numbers.get(item_id, "Removed"), dealt, evidence.variants)
        for (_, item_id, _), dealt in sorted(grouped.items(), key=lambda each: each[0])
    ]


def is_diagnosis(group: str) -> bool:
    return group not in (RIGHT, OTHER) and not group.startswith(_OPTION)


def _used_the_rule(response: Response) -> bool:
    return response.matched == "approximate" or response.diagnosis in _RULE_OF_THUMB


def _group(part: Part, response: Response) -> str:
    if response.verdict == "correct":
        return RIGHT
    if response.diagnosis or not isinstance(part, ChoicePart):
        return response.diagnosis or OTHER
    # By the options' names, since each variant gives them other letters.
    return _OPTION + ",".join(
        sorted(key.name for id, key in part.keys.items() if id in response.text.split(", "))
    )
