"""People's names, as they are said, sorted and searched."""

import re
import unicodedata

_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|phd|ph\.d|md)\.?", re.IGNORECASE)


def names_of(text: str) -> tuple[str, str]:
    """A name as it is said and as it is sorted, from "Jo Smith", "Smith, Jo" or "Smith, Jr., Jo"."""
    pieces = [piece.strip() for piece in text.split(",") if piece.strip()]
    suffixes = [piece for piece in pieces[1:] if _SUFFIX.fullmatch(piece)]
    pieces = [piece for piece in pieces if piece not in suffixes]
    if not pieces:
        return "", ""
    if len(pieces) > 1:
        last, first = pieces[0], " ".join(pieces[1:])
    else:
        first, _, last = pieces[0].rpartition(" ")
        if first and _SUFFIX.fullmatch(last):
            first, _, surname = first.rpartition(" ")
            last = f"{surname} {last}"
    return joined(first, ", ".join([last, *suffixes]))


def joined(first: str, last: str) -> tuple[str, str]:
    return " ".join(filter(None, [first, last])), ", ".join(filter(None, [last, first]))


def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def name_key(name: str) -> str:
    """The same for "Núñez, Al" and "al nunez"."""
    return " ".join(sorted(re.findall(r"\w+", folded(name))))


def one_line(text: str | None) -> str:
    """Without line breaks, runs of spaces or invisible marks, but for the joiners that some scripts need."""
    text = text or ""
    if not text.isprintable():
        text = "".join(
            mark for mark in text if mark.isspace() or mark.isprintable() or mark in "\u200c\u200d"
        )
    return " ".join(unicodedata.normalize("NFC", text).split())
