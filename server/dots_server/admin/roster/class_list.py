"""Finds the pupils' names in a list. Whatever it guesses or leaves out goes into `notes`."""

import re
import unicodedata
from itertools import islice, takewhile, zip_longest

from dots_server.admin.roster.headings import header_score, heading_of, is_title
from dots_server.admin.roster.sheet import bad_list, rows_of
from dots_tui.errors import quoted
from dots_tui.notation.spreadsheet import unguarded

MAX_NAMES = 1000
MAX_NAME_LENGTH = 200
HEADER_WITHIN_ROWS = 20

Rows = dict[int, list[str]]

_ADD_HEADER = "Put Name, or First name and Last name, above the names."
_NUMBERING_OR_EMAIL = re.compile(r"^(\d+[.)]\s*|[-*•]\s+)(?=[^\W\d])|\s+[<(]?\S+@\S+\.\S+$")
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


def read_names(text: str, notes: list[str]) -> list[str]:
    rows, separator = rows_of(text)
    too_many = bad_list(f"A list can have at most {MAX_NAMES:,} names. Split it.")
    if len(rows) > 2 * MAX_NAMES:
        raise too_many
    scores = {line: header_score(rows[line]) for line in islice(rows, HEADER_WITHIN_ROWS)}
    header_line = max(scores, key=scores.__getitem__) if any(scores.values()) else 0
    header = rows.get(header_line, [])
    body = {
        line: [*map(_tidy, _rejoined(cells) if separator == "," and len(cells) > len(header) else cells)]
        for line, cells in rows.items()
        if line > header_line
    }
    wide = sum(len([*filter(None, cells)]) > 1 for cells in body.values())
    # One word above several columns, such as "Students", is a title.
    if len([*filter(str.strip, header)]) > (1 if 2 * wide > len(body) else 0):
        columns = _headed_columns(header)
    else:
        body = _without_titles(body)
        columns = _likely_columns(body, notes)
    names = {}
    for line, cells in body.items():
        parts = [cells[column] for column in columns if column < len(cells)]
        if (name := _full_name(parts, line)) and not all(map(heading_of, filter(None, parts))):
            names[line] = name
    titles = [line for line, name in names.items() if is_title(name, at_top=False)]
    for line in titles if 2 * len(titles) < len(names) else ():
        del names[line]
    if not names:
        raise bad_list("There are no names in that list.")
    if len(names) > MAX_NAMES:
        raise too_many
    notes += [
        f"Skipped line {line}: {quoted(_tidy(' '.join(cells)), 60)}."
        for line, cells in rows.items()
        if line not in names and line != header_line
    ]
    return [*names.values()]


def _tidy(cell: str) -> str:
    """Spreadsheets hide direction marks and soft hyphens in cells. Persian and Indic names need the joiners."""
    shown = (c for c in cell[: 2 * MAX_NAME_LENGTH] if unicodedata.category(c) != "Cf" or c in "\u200c\u200d")
    text = " ".join(unicodedata.normalize("NFC", "".join(shown)).split())
    return _NUMBERING_OR_EMAIL.sub("", unguarded(re.sub(r'^"([^"]*)"$', r"\1", text)))


def _could_be_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not re.search(r"[\d@]", cell)


def _rejoined(cells: list[str]) -> list[str]:
    """A typed "Lovelace, Ada" is one cell. A spreadsheet puts no space after its commas."""
    for index, cell in enumerate(cells[1:], 1):
        if cell.startswith(" ") and _could_be_name(_tidy(cell)) and _could_be_name(_tidy(cells[index - 1])):
            return [*cells[: index - 1], f"{cells[index - 1]},{cell}", *cells[index + 1 :]]
    return cells


def _headed_columns(header: list[str]) -> list[int]:
    """Beside "Vorname", "Name" is the last name. Beside "Surname" it is the first."""
    headings = [*map(heading_of, header)]
    known = [headings.index(one) for one in ("first", "name", "last") if one in headings]
    return [known[0], known[2]] if len(known) == 3 else known or [headings.index("pupil")]


def _without_titles(rows: Rows) -> Rows:
    """For a list with no known header. What most rows look like is no title."""
    filled = {line: [*filter(None, cells)] for line, cells in rows.items()}
    width = sorted(map(len, filled.values()))[len(rows) // 2] if rows else 0

    def is_heading(line: int) -> bool:
        cells = filled[line]
        if len(cells) < width:
            return len(text := " ".join(cells).split()) > 1 or is_title("".join(text), at_top=True)
        below = [row for number, row in rows.items() if number > line][:HEADER_WITHIN_ROWS]
        if width > 1:  # Words, above a column of numbers or addresses.
            return all(map(_could_be_name, cells)) and any(
                all(column) and not any(map(_could_be_name, column)) and top
                for top, *column in zip_longest(rows[line], *below, fillvalue="")
                if column
            )
        alike = sum(is_title(" ".join(row), at_top=True) for row in below)
        return is_title(" ".join(cells), at_top=True) and 2 * alike < len(below)

    titles = set(takewhile(is_heading, islice(rows, HEADER_WITHIN_ROWS)))
    return {line: cells for line, cells in rows.items() if line not in titles}


def _likely_columns(rows: Rows, notes: list[str]) -> list[int]:
    columns: dict[int, list[str]] = {}
    for cells in rows.values():
        for index, cell in enumerate(cells):
            if cell:
                columns.setdefault(index, []).append(cell)
    if len(columns) <= 1:
        return [*columns]
    likely = [index for index in sorted(columns) if _holds_names(columns[index], len(rows))]
    if len(likely) not in (1, 2):
        raise bad_list(f"It is not clear which columns hold the names. {_ADD_HEADER}")
    taken = " and then column ".join(str(index + 1) for index in likely)
    notes.append(f"There is no known header, so a name is column {taken}. If not: {_ADD_HEADER}")
    return likely


def _holds_names(cells: list[str], row_count: int) -> bool:
    """Unlike a column of classes, sexes or remarks, it has many different words."""
    names = {cell for cell in cells if _could_be_name(cell) and not (len(cell) == 1 and cell.isascii())}
    return 2 * len(names) > row_count or (row_count <= 2 and len(names) > 0)


def _full_name(parts: list[str], line: int) -> str:
    parts = [*filter(None, parts)]
    if len(parts) == 2:  # One of the columns may have the whole name.
        first, last = parts
        if last.startswith(f"{first} ") or last.endswith(f", {first}") or first.endswith(f" {last}"):
            parts = [max(parts, key=len)]
    name = " ".join(parts)
    if len(name) > MAX_NAME_LENGTH:
        raise bad_list(f"Line {line} is too long for a name: {quoted(name)}.")
    last, _, first = map(str.strip, name.partition(","))
    if len(parts) == 1 and _could_be_name(first) and not _SUFFIX.fullmatch(first):
        first, _, suffix = first.partition(",")
        return f"{first} {last}{suffix}".strip()
    return name
