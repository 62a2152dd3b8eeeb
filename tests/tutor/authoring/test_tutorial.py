import re
from pathlib import Path

from question_bank.generation import draw
from tests.clients import text_of

TUTORIAL = (Path(__file__).parents[3] / "docs" / "authoring.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


def test_the_tutorial_can_be_followed(author):
    fields = {"pasted": blocks("csv")[0], "y": "rent", "x": "km", "share": "whole"}
    assert "log(rent) ~ km Suggested" in text_of(author.describe(None, fields))
    author.add_data(None, fields, title="Rents")
    change = draw(author.bank, "exact-change-from-output", 0, scenario="rents").parts["change"]
    assert f"predicted rent by {change.shown_answer()}" in TUTORIAL
    assert len(blocks("toml")) == 2
    for name, text in zip(("first", "second"), blocks("toml"), strict=True):
        author.write(name, text)
        assert author.file(name).published, author.latest(name).report
