"""A sheet's header, and the rows below it."""

import re
from dataclasses import dataclass
from itertools import islice

from dots_server.admin.roster.cells import is_wordy, tidy, words
from dots_server.admin.roster.headings import ABOUT_NAMES, Heading, header_score, heading_of, may_be_name
from dots_server.admin.roster.non_pupils import is_label
from dots_server.admin.roster.sheet import Rows, Sheet, bad_list
from dots_tui.errors import quoted

HEADER_WITHIN_ROWS = 30
_NEITHER_HEADER_NOR_PUPIL = re.compile(
    r"\d+ (pupils|students|children|players|names)|student +test", re.IGNORECASE
)
_DATA = re.compile(r"[\d@]")
_AFTER_TEAMS_PARTICIPANTS = "In-Meeting Activities"


@dataclass(frozen=True)
class Table:
    header_line: int
    """0 if there is no header."""
    header: list[str]
    rows: Rows
    has_typed_commas: bool
    """Whether any cell with a comma was not quoted."""

    @property
    def width(self) -> int:
        return max(map(len, [self.header, *self.rows.values()]))

    def column(self, index: int) -> list[str]:
        """Its cells that are not empty."""
        return [cell for cells in self.rows.values() for cell in picked(cells, [index])]

    def headed(self, *headings: Heading | None) -> list[int]:
        return [index for index, cell in enumerate(self.header) if heading_of(cell) in headings]


def filled(cells: list[str]) -> list[str]:
    return [*filter(None, cells)]


def picked(cells: list[str], columns: list[int]) -> list[str]:
    return filled([cells[index] for index in columns if index < len(cells)])


def shown(cells: list[str]) -> str:
    return quoted(" ".join(filter(None, map(tidy, cells))), 60)


def table_of(sheet: Sheet, wanted: list[str]) -> Table:
    """`wanted` are the columns that the host named, if any."""
    top = {
        line: [*map(tidy, cells)]
        for line, cells in islice(sheet.rows.items(), HEADER_WITHIN_ROWS)
        if not _NEITHER_HEADER_NOR_PUPIL.fullmatch(" ".join(cells).strip())
    }
    headings = [one for one in wanted if not one.isdecimal()]
    header_line = _row_with(headings, top) if headings else _known_header(top) or _unknown_header(top, wanted)
    header = top.get(header_line, [])
    if not wanted:
        _check_nobody_above(header_line, top)
    rows, has_typed_commas = {}, False
    for line, cells in sheet.rows.items():
        if line <= header_line:
            continue
        if sheet.split_at_commas and (header or not wanted):
            cells = _rejoined(cells, len(_trimmed(header)))
            has_typed_commas |= cells != sheet.rows[line]
        tidied = _trimmed([*map(tidy, cells)])
        if tidied == [_AFTER_TEAMS_PARTICIPANTS]:
            break
        if tidied and (header or not _is_title(tidied)):
            rows[line] = tidied
    return Table(header_line, header, rows, has_typed_commas)


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((index for index, cell in enumerate(cells, 1) if cell.strip()), default=0)]


def _is_title(cells: list[str]) -> bool:
    texts = filled(cells)
    return all(map(is_label, texts)) or (is_wordy(texts[0]) and texts[0].endswith(":"))


def _row_with(headings: list[str], top: Rows) -> int:
    for line, cells in top.items():
        if all(words(heading) in map(words, cells) for heading in headings):
            return line
    return _known_header(top)


def _known_header(top: Rows) -> int:
    scores = {line: header_score(cells) for line, cells in top.items()}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    body = {line: " ".join(filled(cells)) for line, cells in top.items() if not _is_title(cells)}
    line, first = next(iter(body.items()), (0, ""))
    kinds = {*map(heading_of, filled(top.get(line, [])))}
    if None in kinds or kinds.isdisjoint(ABOUT_NAMES) or (" " in first and len(filled(top[line])) == 1):
        return 0
    # Nimi is a heading above whole names, but may be a pupil above first names.
    above_whole_names = 2 * sum(" " in text for text in body.values()) >= len(body)
    if " " not in first and (above_whole_names or first.casefold() in ("child", "player", "nom", "nome")):
        return line
    raise bad_list(f"Line {line}, {quoted(first)}, may be a heading or a pupil. Put Name above the names.")


def _unknown_header(top: Rows, numbers: list[str]) -> int:
    """The first of the widest rows, if it is unlike those below. `numbers` are of the columns of names."""
    wide = [line for line, cells in top.items() if len(filled(cells)) > 1]
    line = max(wide, key=lambda line: len(top[line]), default=0)
    for index, cell in enumerate(top.get(line, [])):
        below = [one for other in wide if other > line for one in picked(top[other], [index])]
        if not cell or not below or cell in below:
            continue
        if not _DATA.search(cell) and all(map(_DATA.search, below)):
            if not any(re.search(r"^\d|@", one) for one in top[line]):
                return line
        elif str(index + 1) in numbers and _heads_names(cell, below):
            return line
    return 0


def _heads_names(cell: str, names: list[str]) -> bool:
    is_technical = re.search(r"[\d_]|^[A-Za-z]$", cell) or (heading_of(cell) and not may_be_name(cell))
    differs = is_technical or (cell.islower() and not any(map(str.islower, names)))
    return bool(differs) and all(is_wordy(name) and len(name) > 1 for name in names)


def _check_nobody_above(header_line: int, top: Rows) -> None:
    """Sorting a sheet can put its header among the pupils. Above a single column, one line may be a title."""
    width = len(filled(top.get(header_line, [])))
    above = [
        line
        for line, cells in top.items()
        if line < header_line and len(filled(cells)) >= max(width, 1) and not _is_title(cells)
    ]
    above = [line for line in above if not (is_wordy(key := filled(top[line])[0]) and is_label(key))]
    if len(above) > 1 or (above and (width > 1 or _is_like_a_pupil(above[0], header_line, top))):
        raise bad_list(
            f"Line {above[0]}, {shown(top[above[0]])}, is above the header on line {header_line}. "
            "Remove it, or move the header to the top."
        )


def _is_like_a_pupil(line: int, header_line: int, top: Rows) -> bool:
    """Whether it is in order with the header and the next line, or like that one a first name."""
    one, heading, *below = (" ".join(filled(top[at])) for at in top if at == line or at >= header_line)
    return bool(below) and (one < heading < below[0] or " " not in one + below[0])


def _rejoined(cells: list[str], width: int) -> list[str]:
    """A typed "Lovelace, Ada" is one cell, since a spreadsheet puts no space after its commas."""
    joined, spare = cells[:1], len(_trimmed(cells)) - width
    for cell in cells[1:]:
        if spare > 0 and cell.startswith(" ") and is_wordy(tidy(cell)) and is_wordy(tidy(joined[-1])):
            joined[-1] += f",{cell}"
            spare -= 1
        else:
            joined.append(cell)
    all_commas_are_spaced = any(cell.startswith(" ") for cell in _trimmed(joined)[1:])
    return cells if all_commas_are_spaced and not width else joined
