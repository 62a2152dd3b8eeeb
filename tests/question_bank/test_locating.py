import pytest

from question_bank.locating import line_of

TEXT = """format = 1
prompt = '''
key = no
Then {{ oops }}.
'''
[values]
a = 'missing + 1'
[parts.answer]
key = 'a'
mistakes = { slip = '2' }
[[steps]]
prompt = 'One'
[[steps]]
parts.b.key = '?'
"""


@pytest.mark.parametrize(
    ("fault", "line"),
    [
        ("prompt: unknown name oops; declare it", 4),
        ("parts.answer.key: wrong", 9),
        ("parts.answer.kind: this is missing", 8),
        ("parts.answer.mistakes.slip.formula: wrong", 10),
        ("parts.answer: unknown name missing; declare it", 7),
        ("steps.2.parts.b: wrong", 14),
        ("not valid TOML: Invalid value (at line 3, column 7)", 3),
        ("fewer than 8 different prompts; vary more", None),
    ],
)
def test_a_fault_is_found_at_its_line(fault, line):
    assert line_of(TEXT, fault) == line
