"""Simulated and real data, models fitted to them, and what their plots show."""

from question_bank.regression.diagnostics import Array, Distribution
from question_bank.regression.fit import CannotFit, Fit, Prediction, Series, Term, akaike_weights
from question_bank.regression.logs import ln_of_base, log_base
from question_bank.regression.model import Model, SampleFit
from question_bank.regression.needs import Needs
from question_bank.regression.sample import Sample
from question_bank.regression.scenario import Scenario
from question_bank.regression.smoothing import lowess
from question_bank.regression.variable import Unit, Variable

__all__ = [
    "Array",
    "CannotFit",
    "Distribution",
    "Fit",
    "Model",
    "Needs",
    "Prediction",
    "Sample",
    "SampleFit",
    "Scenario",
    "Series",
    "Term",
    "Unit",
    "Variable",
    "akaike_weights",
    "ln_of_base",
    "log_base",
    "lowess",
]
