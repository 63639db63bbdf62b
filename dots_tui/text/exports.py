"""`export all`, the same from a command and as a download."""

from collections.abc import AsyncIterator

from dots_tui.my_data.export import Export
from dots_tui.storage import Database
from dots_tui.text.report import export_text

PIECE = 16 * 1024
"""Far less than a server lets a client leave unread."""


async def export_all(database: Database, player_id: int, as_json: bool) -> AsyncIterator[str]:
    """In pieces. Nothing more is read from the database until the next one is asked for."""
    export = Export(database, player_id)
    async for text in export.as_json() if as_json else _game_files(export):
        for start in range(0, len(text), PIECE):
            yield text[start : start + PIECE]


async def _game_files(export: Export) -> AsyncIterator[str]:
    gap = ""
    async for records in export.finished_games():
        yield gap + "\n\n".join(map(export_text, records)) + "\n"
        gap = "\n"
