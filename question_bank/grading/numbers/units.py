"""The words and symbols that may stand round a number, and what each says."""

import re
from collections.abc import Iterator
from functools import lru_cache

# "up" and "down"; "percent", "points", "factor", "proportion" and "own" (the part's other unit);
# a multiplier's number of zeros; and "" for a word that adds nothing.
Meaning = str
Phrase = tuple[str, ...]

WORD = re.compile(r"[^\W\d_]+|\d+|\S")
STANDARD = ("percent", "proportion", "factor", "points")

_WORDS = {
    "up": "up, ↑, increase, increases, increased, rise, rises, rose, higher, more, greater, larger, bigger, "
    "gain, gains, growth, grows, grew, above, positive, plus, longer, faster",
    "down": "down, ↓, decrease, decreases, decreased, fall, falls, fell, lower, less, fewer, smaller, drop, "
    "drops, dropped, decline, declines, declined, reduction, reduces, reduced, loss, below, negative, minus, "
    "shrinks, shorter, slower, cheaper",
    "percent": "%, percent, per cent, per-cent, pct, pc, percents, percentage",
    "points": "pp, p.p, ppt, ppts, pps, point, points, pt, pts, percentage point, percentage points, "
    "percentage-point, percentage-points, percentage pt, percentage pts, percent point, percent points, "
    "% point, % points, %-point, %-points, % pt, % pts, %p, pct point, pct points, pct pts",
    "factor": "x, times, fold, -fold, factor, multiplied, multiplies, multiply",
    "proportion": "proportion",
    "3": "thousand",
    "6": "million",
    "9": "billion",
    "": "about, approx, approx., approximately, ., roughly, around, exactly, ≈, ~, a, an, the, by, of, "
    "it, is, goes, go, change, as large, as big, as much, as high, as many, as great, on average",
}
_PER = ("per", "/", "a", "an", "each", "every")
_SYMBOLS = {
    "dollar": "$, us$, usd, us dollars",
    "euro": "€, eur",
    "pound": "£, gbp, lb, lbs",
    "yen": "¥, jpy",
    "rupee": "₹, inr, rs",
    "cent": "¢, c",
    "year": "y, yr, yrs, annum",
    "month": "mo, mos",
    "week": "wk, wks",
    "day": "d",
    "hour": "h, hr, hrs",
    "minute": "min, mins",
    "second": "s, sec, secs",
    "millisecond": "ms",
    "kilogram": "kg, kgs, kilo, kilos",
    "gram": "g",
    "milligram": "mg",
    "tonne": "t",
    "kilometre": "km, kilometer, kilometers",
    "metre": "m, meter, meters",
    "centimetre": "cm, centimeter, centimeters",
    "millimetre": "mm, millimeter, millimeters",
    "mile": "mi",
    "litre": "l, liter, liters",
    "hectare": "ha",
    "kilowatt": "kw, kwh",
    "decibel": "db",
    "degree": "°, deg",
    "point": "pt, pts, pp",
    "percent": "%, pct, per cent",
    "person": "people",
    "thousand": "k",
}


def words_of(text: str) -> Phrase:
    return tuple(WORD.findall(text.lower()))


def _phrases(listing: str) -> list[Phrase]:
    return [words_of(each) for each in listing.split(", ")]


_COMMON = {phrase: meaning for meaning, listing in _WORDS.items() for phrase in _phrases(listing)}
_SAME_UNIT = [[(unit,), (unit + "s",), *_phrases(listing)] for unit, listing in _SYMBOLS.items()]


def standard_name(unit: str) -> str:
    """One of STANDARD for any spelling of it, such as "percentage points"; otherwise the unit as given."""
    meaning = _COMMON.get(words_of(unit), "")
    return meaning if meaning in STANDARD else unit


@lru_cache(maxsize=256)
def phrase_book(unit: str, other_words: tuple[str, ...]) -> dict[Phrase, Meaning]:
    book = dict(_COMMON)
    if unit == "factor":
        book["*",] = "factor"  # a typed ×
    elif unit and unit not in STANDARD:
        book["k",] = "3"
    for spelling in other_words if unit in STANDARD else (unit, *other_words):
        words = words_of(spelling)
        if any(_COMMON.get((word.removesuffix("s"),), "").isdigit() for word in words):
            # In thousands of dollars, "2 million" must not be read as two million thousands.
            book = {phrase: meaning for phrase, meaning in book.items() if not meaning.isdigit()}
        meaning = "" if words[:1] == ("per",) else unit if unit in STANDARD else "own"
        book |= dict.fromkeys(_spellings(words), meaning)
    book.pop((), None)
    return book


def _spellings(words: Phrase) -> Iterator[Phrase]:
    """For dollars per hour: all of it, and dollar, $, an hour, /hr and so on."""
    yield words
    rate = False
    for index, word in enumerate(words):
        if word in _PER:
            rate = True
            yield words[index:]
        elif word not in ("e", "pi", "of") and (word.isalpha() or len(words) == 1 or word in "$€£¥%°"):
            stem = word.removesuffix("s") or word
            forms: list[Phrase] = [(word,), (stem,), (stem + "s",), (re.sub("ies$", "y", word),)]
            forms += [form for same in _SAME_UNIT if (word,) in same for form in same]
            for form in forms:
                yield from [(link, *form) for link in _PER] if rate else [form]
