from typing import get_args

import pytest
import statsmodels.datasets

from question_bank.regression.table import Data, Dataset


@pytest.mark.parametrize("dataset", get_args(Dataset))
def test_a_bundled_data_set_is_what_statsmodels_loads(dataset):
    theirs = getattr(statsmodels.datasets, dataset).load_pandas().data.select_dtypes("number")
    ours = Data(dataset=dataset, credit="Public domain.").loaded
    assert list(ours.columns) == list(theirs)
    for name, values in ours.columns.items():
        assert values == pytest.approx(theirs[name].to_numpy(), rel=1e-14, abs=0)
