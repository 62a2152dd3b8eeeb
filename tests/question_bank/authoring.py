"""Makes small question files for tests."""

from question_bank.bank import foundation
from question_bank.generation import draw

HEAD = """format = 1
title = "A test"
skill = "log-rules"
task = "compute"
difficulty = 1
hints = ['A nudge.', 'The method.']
"""


def write_question(folder, body, *, prompt="[[answer]]", solution="Worked.", top=""):
    path = folder / "trial.toml"
    path.write_text(f"{HEAD}{top}\nprompt = '''{prompt}'''\nsolution = '''{solution}'''\n{body}", "utf-8")
    return path


def bank_of(folder, body, **texts):
    return foundation().extended([write_question(folder, body, **texts)])


def variant_of(folder, body, seed=0, **texts):
    return draw(bank_of(folder, body, **texts), "trial", seed)


def outcome(result):
    return result.diagnosis or result.verdict
