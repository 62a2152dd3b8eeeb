"""Questions for use elsewhere: on paper, in Moodle and in Canvas. See docs/exporting.md.

Each variant is written by itself as a `Piece`, which is the slow step and can be done a little at a time.
A format then joins the pieces into one file.
"""

from question_bank.interchange import moodle, paper, qti
from question_bank.interchange.pieces import (
    MAX_VERSIONS,
    Document,
    Format,
    Piece,
    Setting,
    TooLarge,
    check_count,
    check_size,
)

__all__ = [
    "FORMATS",
    "MAX_VERSIONS",
    "Document",
    "Format",
    "Piece",
    "Setting",
    "TooLarge",
    "check_count",
    "check_size",
]

FORMATS = {
    "paper": Format("Paper", "html", "text/html", paper.write, paper.join),
    "moodle": Format("Moodle XML", "xml", "application/xml", moodle.write, moodle.join),
    "qti": Format("Canvas (QTI 1.2)", "zip", "application/zip", qti.write, qti.join),
}
