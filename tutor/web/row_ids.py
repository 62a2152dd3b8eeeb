"""Numbers that name a row, as they come from a request."""

MAX_ROW_ID = 2**31 - 1


def row_id(text: str) -> int:
    """For `request.form.get(name, type=row_id)`. A database fails on a number that no column can hold."""
    if not 0 < (number := int(text)) <= MAX_ROW_ID:
        raise ValueError(text)
    return number
