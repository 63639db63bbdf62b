"""One sheet of an .xlsx file."""

import io
import re
import warnings
from contextlib import closing
from itertools import islice
from zipfile import ZipFile

import openpyxl

from dots_server.admin.roster.sheet import COLUMNS_READ, MAX_ROWS, SAVE_AS, Rows, Sheet, bad_list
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
    found = {}
    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        if wanted is None:
            chosen = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        elif not (chosen := [one for one in book.worksheets if one.title.casefold() == wanted.casefold()]):
            raise bad_list(
                f"There is no sheet {quoted(wanted)}. Give --sheet one of {_listed(book.sheetnames)}."
            )
        for sheet in chosen:
            # The size that a sheet states is often wrong.
            values = sheet.iter_rows(1, _LAST_ROW, 1, COLUMNS_READ, values_only=True)
            filled = ((line, row) for line, row in enumerate(values, 1) if row.count(None) < len(row))
            rows = {line: _as_text(row) for line, row in islice(filled, MAX_ROWS + 1)}
            if any(map(any, rows.values())):
                found[sheet.title] = rows
    return found


def _as_text(row: tuple[object, ...]) -> list[str]:
    width = max(index for index, value in enumerate(row, 1) if value is not None)
    return ["" if value is None else str(value).strip() for value in row[:width]]


def _listed(names: list[str]) -> str:
    return ", ".join(quoted(name, 31) for name in names[:20])
