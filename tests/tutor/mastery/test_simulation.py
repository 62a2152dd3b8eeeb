from random import Random
from statistics import fmean

from benchmarks.simulated_students import Population, Student
from benchmarks.tutoring import compare, tutor
from tests.tutor.mastery.course import SYLLABUS
from tutor.mastery.from_bank import builtin_syllabus


def test_simulated_students_reach_mastery_sooner_than_by_a_fixed_sequence():
    figures = compare(SYLLABUS, Population(sudden=0.5), range(40))
    assert figures["mastery_at_start"] < 0.7 and figures["mastery_reached"] > 0.9
    assert figures["all_knowing_problems"] < figures["tutor_problems"] < figures["fixed_problems"]


def test_on_the_built_in_bank_a_novice_is_led_to_mastery_and_an_expert_is_let_go():
    def problems(prior):
        students = [Student(builtin_syllabus(), Population(0.5, prior), seed) for seed in range(4)]
        for student in students:
            tutor(student, Random(0))
        assert fmean(student.true_mastery() for student in students) > 0.88
        return fmean(student.problems for student in students)

    assert 2 * problems(prior=(1, 1)) < problems(prior=(0, 0))
