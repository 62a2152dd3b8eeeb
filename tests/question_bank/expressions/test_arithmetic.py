from decimal import Decimal, localcontext
from random import Random

import pytest

from question_bank.expressions.arithmetic import decimals


@pytest.mark.parametrize("digits", [24, 40, 41, 100, 124, 300])
def test_a_logarithm_is_within_one_rounding_of_decimals_own(digits):
    rng, arithmetic = Random(digits), decimals(digits)
    with localcontext(arithmetic.context):
        for size in [*range(-12, 13), -400, -299, 299, 400] * 3:
            amount = +Decimal(rng.uniform(1.1, 9)).scaleb(size)
            assert abs(arithmetic.ln(amount) / amount.ln() - 1) <= arithmetic.rounding
