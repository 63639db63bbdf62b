"""Which of a table's columns make up a name. Where that would be a guess, the host is asked."""

import re

from dots_server.admin.roster.cells import LIST_MARK, is_text, is_wordy, words
from dots_server.admin.roster.headings import ABOUT_NAMES, PUPIL, Heading, heading_of
from dots_server.admin.roster.non_pupils import is_label
from dots_server.admin.roster.sheet import bad_list
from dots_server.admin.roster.table import Table
from dots_tui.errors import Refused, quoted

_MOST_SHOWN = 40
_UNCLEAR = "It is not clear which columns hold the names."


def name_columns(table: Table, wanted: list[str]) -> list[int]:
    """In the order of a name's parts."""
    if wanted:
        return [_named(table, one) for one in wanted]
    if not table.header:
        return [_only_column_of_words(table)]
    for line, cells in table.rows.items():
        if len(cells) > len(table.header):
            raise unclear(table, f"Line {line} has more cells than the header.")
    columns = _headed_columns(table)
    if len(columns) == 1 and _may_be_half(table, columns[0]):
        raise unclear(table, _UNCLEAR)
    return columns


def unclear(table: Table, cause: str) -> Refused:
    sample = table.header if len(table.header) > 1 else max([table.header, *table.rows.values()], key=len)
    columns = ", ".join(f"{at} {quoted(cell, 40)}" for at, cell in enumerate(sample[:_MOST_SHOWN], 1) if cell)
    return bad_list(
        f"{cause} The columns are {columns}. Give --columns their headings or numbers, first name first, "
        "as in --columns 2,1. Or put one name on each line."
    )


def _named(table: Table, wanted: str) -> int:
    headings = [*map(words, table.header)]
    if wanted.isdecimal() and len(wanted) < 6 and 1 <= int(wanted) <= table.width:
        return int(wanted) - 1
    if words(wanted) and headings.count(words(wanted)) == 1:
        return headings.index(words(wanted))
    raise unclear(table, f"There is not exactly one column {quoted(wanted, 40)}.")


def _most(facts: list[bool]) -> bool:
    return 2 * sum(facts) > len(facts)


def _holds_whole_names(table: Table, index: int) -> bool:
    return _most([is_wordy(cell) and bool(re.search("[ ,]", cell)) for cell in table.column(index)])


def _holds_text(table: Table, index: int) -> bool:
    cells = table.column(index)
    return 0 < len(cells) <= 2 * sum(is_text(cell) and "@" not in cell for cell in cells)


def _make_whole_names(table: Table, columns: list[int]) -> bool:
    kinds = {index: heading_of(table.header[index]) for index in columns}
    return {"first", "last"} <= {*kinds.values()} or any(
        kind in ("name", "pupil") and _holds_whole_names(table, index) for index, kind in kinds.items()
    )


def _headed_columns(table: Table) -> list[int]:
    said = [words(cell) for cell in table.header]
    if any("github" in heading for heading in said):  # Its `name` is whatever the account's owner chose.
        for index, heading in enumerate(said):
            if "identifier" in heading and _most(
                [is_wordy(one) and not one.islower() for one in table.column(index)]
            ):
                return [index]
    candidates = [index for index in table.headed(*ABOUT_NAMES) if _holds_text(table, index)]
    if len({tuple(said[index]) for index in candidates}) < len(candidates):
        raise unclear(table, "Several columns of names have the same heading.")
    # Beside "Student's name", a plain "Name" may be a parent's.
    pupils_own = [index for index in candidates if PUPIL.intersection(said[index])]
    if _make_whole_names(table, pupils_own):
        candidates = pupils_own

    def fullest(*headings: Heading) -> list[int]:
        """The candidate with the earliest of these headings, or none."""
        for heading in headings:
            if found := [index for index in table.headed(heading) if index in candidates]:
                return [max(found, key=lambda index: len(table.column(index)))]
        return []

    first, last, name = fullest("first"), fullest("last"), fullest("name", "pupil")
    # Beside "Vorname", "Name" is the last name, and beside "Surname" the first, unless it is the whole.
    if name and not (first and last):
        if not first + last or _repeats(table, name[0], (first + last)[0]):
            return name
        first, last = (first, name) if first else (name, last)
    if columns := (first or fullest("preferred")) + table.headed("infix") + last:
        return columns
    raise unclear(table, _UNCLEAR)


def _repeats(table: Table, whole: int, part: int) -> bool:
    rows = [cells for cells in table.rows.values() if max(whole, part) < len(cells) and cells[part]]
    return _most([set(words(cells[part])) < set(words(cells[whole])) for cells in rows])


def _may_be_half(table: Table, chosen: int) -> bool:
    """Whether the rest of each name may be in a column that is not known."""
    if _make_whole_names(table, [chosen]):
        return False
    if chosen in table.headed("last") or ["initial"] in map(words, table.header):
        return table.width > 1
    return any(
        2 * sum(is_wordy(cell) and len(cell) > 1 for cell in table.column(index)) > len(table.column(chosen))
        for index in table.headed(None)
    )


def _only_column_of_words(table: Table) -> int:
    filled = [index for index in range(table.width) if table.column(index)]
    if len(filled) == 1:
        return filled[0]

    def is_phrase(cell: str) -> bool:
        is_mark = LIST_MARK.sub("", f"{cell} Ada") == "Ada"  # Word puts a tab after "a." and "o".
        return "@" not in cell and not is_mark and (is_wordy(cell) or (" " in cell and not is_label(cell)))

    texts = [index for index in filled if any(map(is_phrase, table.column(index)))]
    if len(texts) != 1 or not _most([len(cell) > 1 for cell in table.column(texts[0])]):
        raise unclear(table, _UNCLEAR)
    return texts[0]
