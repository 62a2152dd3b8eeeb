"""Two people's edits of one text."""

from difflib import SequenceMatcher, unified_diff
from itertools import pairwise

_MOST_LINES = 1_000  # comparing more could take seconds

Edit = tuple[int, int, tuple[str, ...]]


def merge(base: str, theirs: str, ours: str) -> str | None:
    """With both sets of changes, or None if they touch the same lines."""
    if base in (theirs, ours) or theirs == ours:
        return ours if base == theirs else theirs
    lines, *others = (text.split("\n") for text in (base, theirs, ours))
    if max(map(len, (lines, *others))) > _MOST_LINES:
        return None
    edits = sorted({edit for other in others for edit in _edits(lines, other)})
    if any(later[0] < earlier[1] or later[0] == earlier[0] for earlier, later in pairwise(edits)):
        return None
    for start, end, new in reversed(edits):
        lines[start:end] = new
    return "\n".join(lines)


def difference(before: str, after: str) -> list[str]:
    """Lines that begin with -, + or a space, and @ between passages."""
    old, new = before.splitlines(), after.splitlines()
    if max(len(old), len(new)) > _MOST_LINES:
        return [*(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    return list(unified_diff(old, new, n=1, lineterm=""))[2:]


def _edits(base: list[str], changed: list[str]) -> list[Edit]:
    steps = SequenceMatcher(None, base, changed).get_opcodes()
    return [(start, end, tuple(changed[low:high])) for how, start, end, low, high in steps if how != "equal"]
