import pytest

from question_bank.bank import foundation
from question_bank.language.errors import AuthorError
from tests.question_bank.authoring import variant_of, write_question

NUMBER = "[parts.answer]\nkind = 'number'\n"


@pytest.mark.parametrize(
    ("body", "key", "remedy"),
    [
        (NUMBER + "key = '1'\ndecimls = 2", "parts.answer.decimls", "did you mean decimals"),
        (NUMBER + "key = '1'\ntargets = []", "parts.answer.targets", "move it above"),
        (NUMBER, "parts.answer", "either a key, or a rule"),
        (NUMBER + "key = 'log(2)'", "parts.answer.key", "ln"),
        (NUMBER + "key = 'b + 1'", "parts.answer", "unknown name b"),
        (
            NUMBER + "key = '1'\nmistakes = { made-up = '2' }",
            "parts.answer.mistakes",
            "unknown misconception",
        ),
        (NUMBER + "rule = 'log-log-change'", "parts.answer.given", "slope, percent"),
        (NUMBER + "key = '1'\nfollows = ['later']", "parts.answer.follows", "declared earlier"),
        (NUMBER + 'key = 1\nlabel = "\\beta"', "parts.answer.label", "single quotes"),
        ("[parts.answer]\nkind = 'essay'", "parts.answer", "set kind to one of"),
        ("[parts.other]\nkind = 'number'\nkey = 1", "prompt", "is not a part"),
        ("[params]\na = { from = 1 }\n" + NUMBER + "key = 1", "params.a", "one_of"),
        ("[params]\na = { from = 5, to = 1 }\n" + NUMBER + "key = 1", "params.a", "no value lies"),
        ("[parts.answer", "", "not valid TOML"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_remedy(tmp_path, body, key, remedy):
    with pytest.raises(AuthorError) as caught:
        variant_of(tmp_path, body)
    assert (caught.value.file, caught.value.key) == (str(tmp_path / "trial.toml"), key)
    assert remedy in caught.value.message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"format = 2", "format = 1"),
        ("format = 1".encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"#" * 300_000, "larger than"),
    ],
    ids=["newer", "utf-16", "deep", "large"],
)
def test_unreadable_files(tmp_path, content, message):
    (tmp_path / "trial.toml").write_bytes(content)
    with pytest.raises(AuthorError, match=message):
        foundation().extended([tmp_path / "trial.toml"])


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = write_question(tmp_path, NUMBER + "key = '1'", prompt="One line.\n\nAnother. [[answer]]")
    clean = foundation().extended([path]).questions["trial"]
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert foundation().extended([path]).questions["trial"].prompt == clean.prompt
