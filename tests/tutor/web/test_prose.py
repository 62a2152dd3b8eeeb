import re
from xml.etree import ElementTree

import pytest

from tutor.web.prose import inline, prose


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("a + b = c", ["a+b=c"]),
        (r"100(e^{a + b} - 1) = -22.14 + \frac{c + 1}{2}", ["100(ea+b−1)", "=−22.14", "+c+12"]),
        (r"-1000 \times \left(1 + 0.05\right) \approx x_{i - 1}^{2}", ["−1000", "×(1+0.05)", "≈xi−12"]),
    ],
)
def test_a_long_formula_can_break_only_between_its_outermost_terms(latex, expected):
    pieces = [ElementTree.fromstring(piece) for piece in inline(rf"\({latex}\)").split("<wbr>")]
    assert [re.sub(r"[\u2061-\u2064]", "", "".join(piece.itertext())) for piece in pieces] == expected


def test_aligned_maths_needs_no_inline_style():
    html = prose(r"\[ \begin{aligned} a &= b \\ c &= d \end{aligned} \]")
    assert " style=" not in html and 'data-style="text-align: right' in html
