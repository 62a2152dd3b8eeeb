import pytest

from question_bank import markup
from question_bank.language.errors import AuthorError


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        r"\(\text{<script>alert(1)</script>}\)",
        "![picture](http://localhost/picture.png)",
        "[link](javascript:alert(1))",
    ],
)
def test_an_author_cannot_inject_markup(text):
    html = markup.to_html(text)
    assert not any(tag in html for tag in ("<script", "<img", 'href="javascript'))


def test_maths_is_typeset_and_dollars_are_not_maths():
    html = markup.to_html(r"From $5 to $6, \(a_1 * b_2 * c\)")
    assert "$5 to $6" in html and "<msub>" in html and "<em>" not in html


def test_a_slot_takes_block_html():
    assert markup.to_html("It is [[a]].", {"a": "<table></table>"}).startswith("<div")


def test_broken_maths_is_an_authors_error():
    with pytest.raises(AuthorError, match="broken maths"):
        markup.to_html(r"\(\frac{1}\)")


def test_literal_text_stays_text():
    html = markup.to_html(markup.literal(r"2*x*y [[a]] \(b\) <b> _c_"), {"a": "slot"})
    assert html == "<p>2*x*y [[a]] \\(b\\) &lt;b&gt; _c_</p>\n"


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"100(e^{-0.2} - 1)", "100(e^(−0.2) − 1)"),
        (r"\frac{a + b}{2}", "((a+b)/2)"),
        (r"\log_2 32 = -5", "log_2 32 = −5"),
        (r"(e^B)^8 e^{3x}", "(e^B)^8e^(3x)"),
        (r"\frac{1}{2y}", "(1/(2y))"),
        (r"3 \ln x", "3 ln x"),
        (r"\ln(\sqrt{x})", "ln(sqrt(x))"),
    ],
)
def test_plain_maths(latex, plain):
    assert markup.to_plain(rf"\({latex}\)") == plain
