"""The pupils' names in a list. They will be locked and printed, so a doubt is a refusal, never a guess."""

import re

from dots_server.admin.roster.cells import MAX_NAME_LENGTH, SUFFIX, is_text, is_wordy, tidy, words
from dots_server.admin.roster.columns import name_columns, unclear
from dots_server.admin.roster.doubts import Names, check_names
from dots_server.admin.roster.headings import header_score, heading_of, may_be_name
from dots_server.admin.roster.non_pupils import is_label, is_staff_or_gone
from dots_server.admin.roster.sheet import MAX_NAMES, MAX_ROWS, TOO_MANY, UNCALCULATED, Sheet, bad_list
from dots_server.admin.roster.table import Table, filled, picked, shown, table_of
from dots_tui.errors import quoted

_SEVERAL = re.compile(r"(^| )(and|und|&|[/+·•●]) |[;|]|,.*,|[，、،]")
_NO_NAME = re.compile(r"\S@\S|://|#(N/A|[A-Z]+[!?])|\ufffd|\?\w|Ã[\x80-\xbf]")
"""An address, a formula's error, or letters that were lost when the file was saved."""


def read_names(sheet: Sheet, wanted: list[str], notes: list[str]) -> list[str]:
    """`wanted` are the columns that the host named, if any. Each row that is left out goes into `notes`."""
    if len(sheet.rows) > MAX_ROWS:
        raise bad_list(TOO_MANY)
    if series := _numbered_series(sheet):
        return series
    table = table_of(sheet, wanted)
    columns = name_columns(table, wanted) if table.rows else []
    names = _pupils(table, columns)
    if not names:
        others = ", only headings, titles, totals or staff" if sheet.rows else ""
        raise bad_list(f"There are no pupils in that list{others}. Put one name on each line.")
    if len(names) > MAX_NAMES:
        raise bad_list(TOO_MANY)
    if not wanted:
        check_names(sheet, table, columns, names)
    elif not table.header:
        notes.append(
            f"Line {min(names)} was read as a pupil. If it is a header, give --columns its headings."
        )
    notes += [
        f"Skipped line {line}: {shown(cells)}."
        for line, cells in sheet.rows.items()
        if line not in names and line != table.header_line and "".join(cells).strip()
    ]
    return [_first_name_first(name) for name in names.values()]


def _numbered_series(sheet: Sheet) -> list[str]:
    """Among names "Team 1" is a title, but not in a list of teams."""
    lines = [tidy(" ".join(cells)) for cells in sheet.rows.values()]
    stems = {
        found and found[1]
        for found in (re.fullmatch(r"([^\W\d]+(?: [^\W\d]+)?) \d+", line) for line in lines)
    }
    is_series = len(stems) == 1 and None not in stems and 1 < len(lines) <= MAX_NAMES
    return lines if is_series and all(len(filled(cells)) == 1 for cells in sheet.rows.values()) else []


def _pupils(table: Table, columns: list[int]) -> Names:
    names, seen = {}, set()
    identities = table.headed("identity")
    is_log = ["user", "action"] in map(words, table.header)  # Teams has a row for each arrival and departure.
    for line, cells in table.rows.items():
        parts = [
            one for one in picked(cells, columns) if words(one) or is_text(one)
        ]  # Not a dash for no surname.
        name, identity = _joined(parts), picked(cells, identities)
        identity = [one for one in identity if not is_label(one) or not is_wordy(one)]  # Not "N/A".
        if _is_header_again(table, columns, line) or any(map(is_staff_or_gone, table.header, cells)):
            continue
        is_repeat = (name, *identity) in seen and (identity or is_log)
        if not is_text(name):
            _check_nobody_is_lost(table, line)
        elif not is_label(name) and not is_repeat:
            seen.add((name, *identity))
            names[line] = _checked(name, line)
    return names


def _joined(parts: list[str]) -> str:
    """A suffix keeps its comma only in a name of one part, where `_first_name_first` needs it."""
    return parts[0] if len(parts) == 1 else " ".join(SUFFIX.sub(r" \1", part) for part in parts)


def _is_header_again(table: Table, columns: list[int], line: int) -> bool:
    cells = table.rows[line]
    if table.header and picked(cells, columns) == picked(table.header, columns):
        return True
    surely = any(heading_of(cell) in ("first", "last", "name") and not may_be_name(cell) for cell in cells)
    if surely and len(filled(cells)) > 1 and header_score(cells):
        raise bad_list(f"Another table begins on line {line}, {shown(cells)}. Give each its own file.")
    return False


def _check_nobody_is_lost(table: Table, line: int) -> None:
    """A row without a name may be a pupil whose name is elsewhere, or missing."""
    cells = table.rows[line]
    own = [
        cell for index, cell in enumerate(cells) if is_wordy(cell) and table.column(index).count(cell) == 1
    ]
    own += [cell for cell in cells if "@" in cell] + picked(cells, table.headed("identity"))
    if not all(map(is_label, own)):
        raise unclear(table, f"Line {line}, {shown(cells)}, has no name. Add it, or remove the line.")


def _checked(name: str, line: int) -> str:
    if len(name) > MAX_NAME_LENGTH:
        raise bad_list(f"Line {line} is too long for a name: {quoted(name)}. Put one name on each line.")
    if UNCALCULATED in name:
        raise bad_list(f"Line {line} has a formula without its value. Open it in a spreadsheet, and save it.")
    if _SEVERAL.search(SUFFIX.sub("", name)):
        raise bad_list(
            f"Line {line}, {quoted(name, 60)}, holds more than a name. "
            "Put one name on each line, or choose among columns with --columns."
        )
    if _NO_NAME.search(name):
        raise bad_list(
            f"Line {line}, {quoted(name, 60)}, is not a name, or is garbled. Mend it, or remove it."
        )
    return name


def _first_name_first(name: str) -> str:
    suffix = found[0].lstrip(", ") if (found := SUFFIX.search(name)) else ""
    last, comma, first = SUFFIX.sub("", name).partition(",")
    return " ".join(f"{first} {last} {suffix}".split()) if comma and is_text(first) else name
