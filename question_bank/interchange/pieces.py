"""What every format takes and gives, and how large an export may be."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from question_bank.bank import Bank
from question_bank.grading import Rules
from question_bank.variant import Variant

MAX_VERSIONS = 200
MAX_VARIANTS = 2000
MAX_BYTES = 100_000_000


class TooLarge(ValueError):
    """The message is for whoever asked for the export."""


def check_count(questions: int, versions: int) -> None:
    if questions * versions > MAX_VARIANTS:
        raise TooLarge(
            f"{versions} versions of {questions} questions make {questions * versions:,} variants, and one "
            f"export holds {MAX_VARIANTS:,}. Ask for fewer versions or fewer questions."
        )


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"This export has passed {MAX_BYTES // 10**6} MB. Ask for fewer versions.")


@dataclass(frozen=True)
class Setting:
    """Where a variant stands in an export, and how it is marked. Both numbers count from 1."""

    bank: Bank
    position: int = 1
    version: int = 1
    points: Fraction = Fraction(1)
    rules: Rules = field(default_factory=Rules)
    essays: bool = False  # whether what the target cannot mark goes in, for a person to mark


@dataclass(frozen=True)
class Piece:
    """One variant in one format, as plain JSON. It has no texts if it was left out."""

    position: int
    version: int
    question: str
    title: str
    points: float
    texts: list[str]
    files: dict[str, str]  # path to base64, for those that the texts do not hold
    notes: list[str]  # whatever differs from the question as it is marked here

    @classmethod
    def of(
        cls,
        variant: Variant,
        setting: Setting,
        texts: Sequence[str],
        notes: Sequence[str],
        files: dict[str, str] | None = None,
    ) -> Piece:
        place = (setting.position, setting.version, variant.question, variant.title, float(setting.points))
        return cls(*place, list(texts), files or {}, list(dict.fromkeys(notes)))

    @property
    def size(self) -> int:
        return sum(map(len, [*self.texts, *self.files.values()]))


@dataclass(frozen=True)
class Finding:
    position: int
    question: str
    title: str
    written: int  # how many of its variants are in the file
    notes: list[str]


@dataclass(frozen=True)
class Document:
    title: str
    pieces: Sequence[Piece]
    instructions: str = ""

    @property
    def code(self) -> str:
        """Tells one export from another, and gives away nothing about its variants."""
        digest = hashlib.sha256()
        for piece in self.pieces:
            digest.update("".join(piece.texts).encode())
        return digest.hexdigest()[:6].upper()

    def by_position(self) -> list[list[Piece]]:
        return _grouped([piece for piece in self.pieces if piece.texts], lambda piece: piece.position)

    def by_version(self) -> list[list[Piece]]:
        return _grouped(self.pieces, lambda piece: piece.version)

    def findings(self) -> list[Finding]:
        """For each question: how much of it went in, and what its instructor must know."""
        findings = []
        for pieces in _grouped(self.pieces, lambda piece: piece.position):
            first, counts = pieces[0], Counter(note for piece in pieces for note in piece.notes)
            notes = [
                note if count == len(pieces) else f"{note} ({count} of {len(pieces)} variants)"
                for note, count in counts.items()
            ]
            written = sum(bool(piece.texts) for piece in pieces)
            findings.append(Finding(first.position, first.question, first.title, written, notes))
        return findings


def _grouped(pieces: Sequence[Piece], key: Callable[[Piece], int]) -> list[list[Piece]]:
    groups: dict[int, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(key(piece), []).append(piece)
    return list(groups.values())


@dataclass(frozen=True)
class Format:
    name: str
    ending: str
    mimetype: str
    write: Callable[[Variant, Setting], Piece]
    join: Callable[[Document], bytes]
