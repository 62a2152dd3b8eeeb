"""A simulation: how many problems the tutor needs, against a fixed sequence that teaches as much.

    python -m benchmarks.tutoring [--students N] [--seed N]

The tutor runs on its day-one weights, from its placement check until every skill is mastered and no
misconception is left; every problem counts. The same simulated students then take fixed sequences with
the same feedback. The fixed sequence is given every advantage: the better of two orders, and, with
hindsight, the least repeat count (even a fractional one) that reaches the tutor's mean true mastery.

For scale, they also meet an all-knowing tutor, which reads their hidden state and so never has to test.
"""

import heapq
import json
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

import click

from benchmarks.simulated_students import EXPLANATION_CURES, MISCONCEPTION_BITES, Population, Student
from tutor.mastery.from_bank import builtin_syllabus
from tutor.mastery.learner import Learner, observe
from tutor.mastery.model import DAY_ONE
from tutor.mastery.placement import next_probe
from tutor.mastery.policy import Policy, Why
from tutor.mastery.syllabus import Question, Syllabus

MOST_PROBLEMS = 2000
MOST_REPEATS = 40

POPULATIONS = {
    "sudden": Population(sudden=1),
    "gradual": Population(sudden=0),
    "both": Population(sudden=0.5),
    "both, forgetting": Population(sudden=0.5, half_life_days=15),
    "both, slow": Population(sudden=0.5, pace=0.15),
    "both, novices": Population(sudden=0.5, prior=(0, 0.2)),
    "both, advanced": Population(sudden=0.5, prior=(0.7, 1)),
}


def tutor(student: Student, rng: Random) -> None:
    syllabus, learner = student.syllabus, Learner()
    asked: list[str] = []
    while probe := next_probe(syllabus, learner, asked):
        asked.append(probe.question.skill)
        evidence = replace(student.answer(probe.question), vouches_for=probe.vouches_for)
        learner = observe(DAY_ONE, learner, evidence)
    while student.problems < MOST_PROBLEMS:
        choice = Policy(syllabus, DAY_ONE, learner, student.now, rng).next()
        if choice.why is Why.KEEP_FRESH:
            break
        learner = observe(DAY_ONE, learner, student.answer(choice.question))


def fixed_sequence(syllabus: Syllabus, repeats: int, *, blocked: bool) -> list[Question]:
    """Each skill's questions from easy to hard and round again: a skill at a time, or in passes."""
    ladders = [sorted(questions, key=lambda q: q.difficulty) for questions in syllabus.by_skill.values()]
    if blocked:
        return [ladder[turn % len(ladder)] for ladder in ladders for turn in range(repeats)]
    return [ladder[turn % len(ladder)] for turn in range(repeats) for ladder in ladders]


def repeats_needed(
    syllabus: Syllabus, population: Population, seeds: Sequence[int], goal: float, *, blocked: bool
) -> float | None:
    before = 0.0
    for repeats in range(MOST_REPEATS + 1):
        sequence = fixed_sequence(syllabus, repeats, blocked=blocked)
        students = [Student(syllabus, population, seed) for seed in seeds]
        for student in students:
            for question in sequence:
                student.answer(question)
        reached = fmean(student.true_mastery() for student in students)
        if reached >= goal:
            return max(0.0, repeats - (reached - goal) / (reached - before))
        before = reached
    return None


def all_knowing(students: Sequence[Student], goal: float) -> float:
    """Mean problems, if each goes to the student and question with the greatest true gain."""

    def offer(index: int) -> tuple[float, int, Question]:
        student, skills = students[index], students[index].syllabus.by_skill
        gains = {skill: student.gain(skill) * (1 - student.strength[skill]) for skill in skills}

        def gain(question: Question) -> float:
            spoils = MISCONCEPTION_BITES / len(skills[question.skill])
            cures = MISCONCEPTION_BITES * EXPLANATION_CURES * bool(question.targets & student.held)
            return gains[question.skill] + cures * spoils

        best = max(student.syllabus.questions, key=gain)
        return -gain(best), index, best

    offers = sorted(map(offer, range(len(students))))
    for _ in range(MOST_PROBLEMS):
        if fmean(student.true_mastery() for student in students) >= goal:
            break
        for _ in students:
            _, index, question = offers[0]
            students[index].answer(question)
            heapq.heapreplace(offers, offer(index))
    return fmean(student.problems for student in students)


def compare(syllabus: Syllabus, population: Population, seeds: Sequence[int]) -> dict[str, float | None]:
    students = [Student(syllabus, population, seed) for seed in seeds]
    at_start = fmean(student.true_mastery() for student in students)
    for seed, student in zip(seeds, students, strict=True):
        tutor(student, Random(f"tutor {seed}"))
    reached = fmean(student.true_mastery() for student in students)
    problems = fmean(student.problems for student in students)
    needed = [repeats_needed(syllabus, population, seeds, reached, blocked=order) for order in (True, False)]
    repeats = min((count for count in needed if count), default=None)
    fixed = repeats * len(syllabus.by_skill) if repeats else None
    return {
        "mastery_at_start": round(at_start, 3),
        "mastery_reached": round(reached, 3),
        "tutor_problems": round(problems),
        "unfinished": sum(student.problems >= MOST_PROBLEMS for student in students),
        "fixed_problems": round(fixed) if fixed else None,  # None: no fixed sequence got there
        "all_knowing_problems": round(
            all_knowing([Student(syllabus, population, s) for s in seeds], reached)
        ),
        "ratio": round(problems / fixed, 2) if fixed else None,
    }


@click.command(help=__doc__)
@click.option("--students", default=200, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(students: int, seed: int) -> None:
    syllabus = builtin_syllabus()
    results = {}
    for name, population in POPULATIONS.items():
        results[name] = compare(syllabus, population, range(seed, seed + students))
        click.echo(f"{name}: {results[name]}", err=True)
    click.echo(json.dumps({"simulated": True, "students": students, "populations": results}))


if __name__ == "__main__":
    main()
