"""A bank: the catalogue, scenarios and questions from content files, checked against each other."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any

from question_bank.catalogue import Misconception, Skill, Unit
from question_bank.grading import DIAGNOSES
from question_bank.language.errors import AuthorError, at
from question_bank.loading import MAX_DATA_BYTES, declare, read_file, read_scenario, read_toml
from question_bank.markup import SLOT
from question_bank.parts.typed import TypedDeclaration
from question_bank.question import Question, StepDeclaration
from question_bank.regression import Scenario
from question_bank.rule import Rule

CONTENT = Path(__file__).parent / "content"


@dataclass(frozen=True, eq=False)
class Bank:
    units: tuple[Unit, ...]
    misconceptions: Mapping[str, Misconception] = field(default_factory=dict)
    rules: Mapping[str, Rule] = field(default_factory=dict)
    scenarios: Mapping[str, Scenario] = field(default_factory=dict)
    questions: Mapping[str, Question] = field(default_factory=dict)
    # For each of a course's own scenarios, how questions fared on it: why one failed, or "" if it ran.
    trials: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Those of them that come up at random. The others serve only where they are asked for by name.
    mixed_in: frozenset[str] = frozenset()

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return {skill.id: skill for unit in self.units for skill in unit.skills}

    @cached_property
    def _by_skill(self) -> dict[str, list[Question]]:
        ordered = sorted(self.questions.values(), key=lambda question: (question.difficulty, question.id))
        return {skill: [question for question in ordered if question.skill == skill] for skill in self.skills}

    def questions_for(self, skill: str) -> list[Question]:
        """Easiest first."""
        return self._by_skill[skill]

    def scenarios_for(self, question: Question) -> list[str]:
        """Those from which a variant's is picked."""
        if (needs := question.scenario) is None:
            return []
        return [
            id
            for id in self.scenarios
            if id not in self.trials or needs.only or (id in self.mixed_in and question.id in self.trials[id])
            if self.unsuited(question, id) is None
        ]

    def unsuited(self, question: Question, scenario: str) -> str | None:
        """Why the question cannot be set on that scenario, or None if it can."""
        needs = question.scenario
        if needs is None:
            return "the question uses no data"
        if needs.only and scenario not in needs.only:
            return "the question is written for other data"
        return needs.unmet(self.scenarios[scenario]) or self.trials.get(scenario, {}).get(question.id) or None

    def diagnoses_of(self, question: Question) -> set[str]:
        """The mistakes that some of its variants can diagnose. All of them can diagnose its targets."""
        declared = [id for part in question.parts.values() for id in part.diagnoses(self.rules)]
        return set(question.targets).union(*(question.readings_of(id) for id in declared))

    def diagnosis_name(self, id: str) -> str:
        if id in self.misconceptions:
            return self.misconceptions[id].name
        return DIAGNOSES.get(id) or id.replace("-", " ").capitalize()

    def extended(self, paths: Iterable[Path]) -> Bank:
        """This bank with more files in it, from disk."""
        files = {}
        for path in paths:
            with at(file=str(path)):
                files[str(path)] = read_file(path)
                data = path.with_suffix(".csv")
                if path.parent.name == "scenarios" and data.is_file() and not data.is_symlink():
                    files[str(data)] = read_file(data, MAX_DATA_BYTES)
        return self.including(files)

    def including(self, files: Mapping[str, bytes]) -> Bank:
        """The same from contents, by path. A file is a question unless its folder or name says otherwise."""
        misconceptions, rules = dict(self.misconceptions), dict(self.rules)
        scenarios, questions = dict(self.scenarios), dict[str, Question]()
        for file, content in files.items():
            path = PurePath(file)
            with at(file=file):
                if path.suffix == ".csv":
                    continue
                if path.parent.name == "scenarios":
                    data = files.get(file.removesuffix(".toml") + ".csv")
                    scenarios[path.stem] = read_scenario(path.stem, content, data)
                    continue
                table = read_toml(content)
                if "misconceptions" in (path.stem, path.parent.name):
                    misconceptions |= {
                        id: _entry(Misconception, id, entry, id=id) for id, entry in table.items()
                    }
                elif path.stem == "rules":
                    rules |= {id: _entry(Rule, id, entry) for id, entry in table.items()}
                elif path.stem in questions:
                    raise AuthorError(f"{questions[path.stem].file} has the same name; rename one of them")
                else:
                    source = {"id": path.stem, "file": file, "revision": sha256(content).hexdigest()[:16]}
                    questions[path.stem] = declare(Question, table | source)
        bank = replace(
            self,
            misconceptions=misconceptions,
            rules=rules,
            scenarios=scenarios,
            questions={**self.questions, **questions},
        )
        for question in questions.values():
            with at(file=question.file):
                bank._check(question)
        return bank

    def _check(self, question: Question) -> None:
        if question.skill not in self.skills:
            raise AuthorError(f"unknown skill {question.skill}; use one of {', '.join(self.skills)}", "skill")
        if question.scenario and (unknown := question.scenario.only - self.scenarios.keys()):
            raise AuthorError(f"there is no scenario '{min(unknown)}'; publish it first", "scenario")
        if question.scenario and not self.scenarios_for(question):
            raise AuthorError("no scenario meets these needs; ask for less, or add a scenario", "scenario")
        if question.models and not question.scenario:
            raise AuthorError("models need data; add scenario = { shapes = […] }", "models")
        explained = set[str]().union(*map(_explained, question.parts.values()))
        self._check_known(set(question.targets) - explained, "targets")
        self._check_parts(question)
        for number, step in enumerate(question.steps, 1):
            with at(f"steps.{number}"):
                self._check_parts(step)

    def _check_parts(self, owner: Question | StepDeclaration) -> None:
        slots = Counter(SLOT.findall(owner.prompt))
        if stray := slots.keys() - owner.parts.keys():
            raise AuthorError(
                f"[[{min(stray)}]] is not a part; declare [parts.{min(stray)}] or remove it", "prompt"
            )
        followable: set[str] = set()
        for name, part in owner.parts.items():
            with at(f"parts.{name}"):
                if slots[name] != 1:
                    raise AuthorError(f"put [[{name}]] in the prompt exactly once")
                if not followable.issuperset(part.follows):
                    raise AuthorError(
                        "name only number or expression parts that are declared earlier", "follows"
                    )
                written_out = {id for id in part.diagnoses(self.rules) if "{{" not in id}
                self._check_known(written_out - _explained(part), "mistakes")
            if part.kind in ("number", "expression"):
                followable.add(name)

    def _check_known(self, mistakes: Iterable[str], key: str) -> None:
        for id in sorted(mistakes):
            if id not in self.misconceptions and id not in DIAGNOSES:
                raise AuthorError(
                    f"unknown misconception {id}; use an id from the catalogue, or give it feedback", key
                )


def _explained(part: object) -> set[str]:
    """A mistake that has feedback of its own needs no entry in the catalogue."""
    mistakes = part.mistakes if isinstance(part, TypedDeclaration) else {}
    return {id for id, mistake in mistakes.items() if mistake.feedback}


def _entry(kind: Any, key: str, table: Any, /, **supplied: str) -> Any:
    with at(key):
        return declare(kind, table | supplied if isinstance(table, dict) else table)


def content_files(path: Path) -> list[Path]:
    return sorted(path.rglob("*.toml")) if path.is_dir() else [path]


def builtin_question_files() -> list[Path]:
    return content_files(CONTENT / "questions")


@cache
def foundation() -> Bank:
    """The built-in catalogue, rules and scenarios, without the questions."""
    units = []
    for number, (unit, table) in enumerate(read_toml(read_file(CONTENT / "skills.toml")).items(), 1):
        skills = tuple(Skill(id=id, unit=unit, **skill) for id, skill in table["skills"].items())
        units.append(Unit(id=unit, number=number, title=table["title"], skills=skills))
    sources = (CONTENT / name for name in ("misconceptions", "rules.toml", "scenarios"))
    return Bank(tuple(units)).extended(file for source in sources for file in content_files(source))


@cache
def builtin() -> Bank:
    return foundation().extended(builtin_question_files())
