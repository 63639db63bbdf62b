"""One sheet of an .xlsx file."""

import io
import re
import warnings
from contextlib import closing
from itertools import islice
from zipfile import ZipFile

import openpyxl
from openpyxl.cell import Cell, MergedCell
from openpyxl.worksheet.worksheet import Worksheet

from dots_server.admin.roster.sheet import (
    COLUMNS_READ,
    MAX_ROWS,
    SAVE_AS,
    UNCALCULATED,
    Rows,
    Sheet,
    bad_list,
)
from dots_tui.errors import Refused, quoted

ZIP_SIGNATURE = b"PK\x03\x04"
MAX_WORKBOOK_BYTES = 10_000_000
"""Packed or unpacked."""

_COPY = "Copy the names that you want into a new workbook."
_LAST_ROW = 2**20
_HIDDEN_ROW = re.compile(rb'<row [^<>]*hidden="(?:1|true)"[^<>]*>(?:<c [^<>]*>)+<(?:v|f|is)\b')
"""openpyxl tells of these only when it loads everything, down to each empty cell of a merged range."""


def read_workbook(data: bytes, sheet_name: str | None) -> Sheet:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions that it drops.
            sheets = _sheets(data, sheet_name)
    except Refused:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise bad_list(f"That workbook is damaged. Open it in a spreadsheet. {SAVE_AS}") from None
    if len(sheets) > 1:
        raise bad_list(f"That workbook has several sheets: {_listed([*sheets])}. Choose one with --sheet.")
    return Sheet(next(iter(sheets.values()), {}))


def _check_archive(data: bytes) -> None:
    too_large = bad_list(f"A workbook can be at most {MAX_WORKBOOK_BYTES:,} bytes, unpacked. {_COPY}")
    if len(data) > MAX_WORKBOOK_BYTES:
        raise too_large
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        if not any(re.fullmatch(r"xl/workbook\w*\.xml", part) for part in parts):
            raise bad_list(f"That is an .ods, .docx, .numbers or .zip file, or the like. {SAVE_AS}")
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise too_large
        if any(_HIDDEN_ROW.search(archive.read(part)) for part in parts if part.startswith("xl/worksheets/")):
            raise bad_list(f"That workbook has hidden or filtered rows, which may not be wanted. {_COPY}")


def _sheets(data: bytes, wanted: str | None) -> dict[str, Rows]:
    """The one that is wanted, or else all that are visible and hold anything."""
    with _opened(data, values=True) as book, _opened(data, values=False) as typed:
        if wanted is None:
            chosen = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        elif not (chosen := [one for one in book.worksheets if one.title.casefold() == wanted.casefold()]):
            raise bad_list(
                f"There is no sheet {quoted(wanted)}. Give --sheet one of {_listed(book.sheetnames)}."
            )
        found = {sheet.title: _rows(sheet, typed[sheet.title]) for sheet in chosen}
    return {title: rows for title, rows in found.items() if rows}


def _opened(data: bytes, values: bool) -> closing[openpyxl.Workbook]:
    """openpyxl reads either the formulas or their saved values."""
    return closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values))


def _rows(values: Worksheet, typed: Worksheet) -> Rows:
    """All of one width, as in the CSV that a spreadsheet saves."""
    whole = 1, _LAST_ROW, 1, COLUMNS_READ  # The size that a sheet states is often wrong.
    pairs = enumerate(
        zip(values.iter_rows(*whole), typed.iter_rows(*whole, values_only=True), strict=True), 1
    )
    filled = (
        (line, cells, entered) for line, (cells, entered) in pairs if entered.count(None) < len(entered)
    )
    rows = {line: [*map(_as_text, cells, entered)] for line, cells, entered in islice(filled, MAX_ROWS + 1)}
    width = max((index for row in rows.values() for index, cell in enumerate(row, 1) if cell), default=0)
    return {line: row[:width] for line, row in rows.items() if any(row)}


def _as_text(cell: Cell | MergedCell, entered: object) -> str:
    if cell.value is not None:
        return str(cell.value).strip()
    # A formula whose value is an empty text has the type of a text.
    return UNCALCULATED if entered is not None and cell.data_type == "n" else ""


def _listed(names: list[str]) -> str:
    return ", ".join(quoted(name, 31) for name in names[:20])
