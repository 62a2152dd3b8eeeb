"""Lays out a prompt: a box or a menu sits in its sentence, and anything larger follows the paragraph."""

import re
from collections.abc import Mapping
from functools import lru_cache

from flask import get_template_attribute
from markupsafe import Markup

from question_bank.markup import SLOT
from tutor.web.answers import Answer
from tutor.web.prose import prose

# Markdown never lets a null character through, so a pair of them can stand in for a slot.
_PIECES = re.compile(r"(\0\w+\0|</div>|</li>|</table></span>)")
_ENDS_A_LINE = re.compile(r"\s*(\Z|<br|</div>|</li>)")


def render_prompt(prompt: str, answers: Mapping[str, Answer], exhibits: Mapping[str, str]) -> Markup:
    pieces = list(_pieces(prompt))
    waiting: list[tuple[Answer, bool]] = []  # for the end of this paragraph, list item or table
    for index in range(1, len(pieces), 2):
        piece, after = pieces[index], pieces[index + 1]
        name = piece.strip("\0")
        if name == piece:
            below, waiting = _below(waiting), []
            pieces[index] = piece + below if piece.startswith("</table") else below + piece
        elif name not in answers:
            pieces[index] = str(exhibits.get(name, ""))
        else:
            in_sentence = not _ENDS_A_LINE.match("".join(pieces[index + 1 : index + 3]))
            is_small = _is_small(answers[name], in_sentence)
            waiting.append((answers[name], is_small))
            if is_small:
                pieces[index + 1] = after.lstrip(".,;:?!)")
                pieces[index] = _widget("in_line", answers[name], after.removesuffix(pieces[index + 1]))
            else:
                pieces[index] = '<span class="gap" role="img" aria-label="blank"></span>' * in_sentence
    return Markup("".join(pieces) + _below(waiting))


def _below(parts: list[tuple[Answer, bool]]) -> str:
    """The larger widgets, and every part's notes, which are labelled if they could be confused."""
    return "".join(
        ("" if is_small else _widget("block", answer)) + _widget("notes", answer, len(parts) > 1)
        for answer, is_small in parts
    )


def _widget(macro: str, *arguments: object) -> str:
    return str(get_template_attribute("answers.html", macro)(*arguments))


def _is_small(answer: Answer, in_sentence: bool) -> bool:
    if answer.is_choice:
        return in_sentence and answer.fits_a_menu
    return answer.part.kind not in ("derivation", "written")


@lru_cache(maxsize=1024)
def _pieces(prompt: str) -> tuple[str, ...]:
    """The prompt's HTML, with a slot or the end of a block at every odd index."""
    return tuple(_PIECES.split(str(prose(prompt, {name: f"\0{name}\0" for name in SLOT.findall(prompt)}))))
