"""`verify` refuses a key that the numbers in the prompt do not lead to."""

import pytest

from question_bank.verification import verify
from tests.question_bank.authoring import bank_of

BODY = """params.rate = { from = 3, to = 40 }
params.years = { from = 5, to = 12 }
values.factor = '%s'
[parts.answer]
kind = 'number'
key = '100*factor^years'
decimals = 3
"""


@pytest.mark.parametrize(
    ("factor", "prompt", "said"),
    [
        ("exp(rate/97)", "{{ rate }} in 10 years", "put {{ years }} in the prompt"),
        ("exp(rate/97)", "{{ factor }} in {{ years }}", "the prompt rounds factor"),
        ("exp(rate/97)", "{{ rate }}, so about {{ factor }}, in {{ years }}", None),
        ("round(exp(rate/97), 3)", "{{ factor }} in {{ years }}", None),
    ],
)
def test_the_prompt_gives_what_the_key_needs(tmp_path, factor, prompt, said):
    bank = bank_of(tmp_path, BODY % factor, prompt=f"{prompt} [[answer]]")
    faults = list(verify(bank, "trial", 8).faults)
    assert [said in fault for fault in faults] == [True] if said else not faults
