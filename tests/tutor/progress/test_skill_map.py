from itertools import combinations

from question_bank.bank import builtin
from tutor.progress.skill_map import BOX_HEIGHT, BOX_WIDTH, lay_out


def test_every_skill_lies_below_its_prerequisites_and_no_boxes_overlap():
    needs = {id: skill.needs for id, skill in builtin().skills.items()}
    layout = lay_out(needs)
    assert {(line.need, line.skill) for line in layout.lines} == {(n, s) for s in needs for n in needs[s]}
    for line in layout.lines:
        assert layout.corners[line.need][1] + BOX_HEIGHT < layout.corners[line.skill][1]
    for (x, y), (other_x, other_y) in combinations(layout.corners.values(), 2):
        assert y != other_y or abs(x - other_x) > BOX_WIDTH
    assert all(0 <= x <= layout.width - BOX_WIDTH for x, _ in layout.corners.values())


def test_lines_that_need_not_cross_do_not():
    corners = lay_out({"a": (), "b": (), "c": ("b",), "d": ("a",)}).corners
    assert (corners["a"] < corners["b"]) == (corners["d"] < corners["c"])
