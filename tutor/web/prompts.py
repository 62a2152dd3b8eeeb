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
    in_line, block, notes = (get_template_attribute("answers.html", m) for m in ("in_line", "block", "notes"))
    pieces = _pieces(prompt)
    html: list[str] = []
    waiting: list[str] = []  # for the end of this paragraph, list item or table
    for index, piece in enumerate(pieces):
        name = piece.strip("\0")
        if index % 2 == 0:
            html.append(piece)
        elif name == piece:
            html += [piece, *waiting] if piece.startswith("</table") else [*waiting, piece]
            waiting = []
        elif name not in answers:
            html.append(exhibits.get(name, ""))
        else:
            answer = answers[name]
            in_sentence = not _ENDS_A_LINE.match("".join(pieces[index + 1 : index + 3]))
            if _is_small(answer, in_sentence):
                html.append(in_line(answer))
            else:
                html.append('<span class="gap" role="img" aria-label="blank"></span>' if in_sentence else "")
                waiting.append(block(answer))
            waiting.append(notes(answer, labelled=len(answers) > 1))
    return Markup("".join(html + waiting))


def _is_small(answer: Answer, in_sentence: bool) -> bool:
    return in_sentence and answer.fits_a_menu if answer.is_choice else answer.part.kind != "derivation"


@lru_cache(maxsize=1024)
def _pieces(prompt: str) -> tuple[str, ...]:
    """The prompt's HTML, with a slot or the end of a block at every odd index."""
    return tuple(_PIECES.split(str(prose(prompt, {name: f"\0{name}\0" for name in SLOT.findall(prompt)}))))
