"""CSV that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Iterable, Sequence

BOM = "\ufeff"
"""Without this at its start, Excel takes a file for the machine's own encoding, and garbles accents."""

_FORMULA_STARTS = tuple("=+-@＝＋－＠\t\r")


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that would be taken for a formula gets an apostrophe before it. Numbers stay as they are."""
    text = io.StringIO()
    # Where lists are separated by semicolons, a formula could also begin after one, so that row is quoted.
    for row in rows:
        cells = [f"'{cell}" if _is_formula(cell) else cell for cell in row]
        splits = any(isinstance(cell, str) and ";" in cell for cell in cells)
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if splits else csv.QUOTE_MINIMAL).writerow(cells)
    return text.getvalue()


def unguarded(cell: str) -> str:
    """A cell as it was before `as_csv`."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
