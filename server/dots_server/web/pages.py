"""Pages to share, which need no script and no session."""

import json
from functools import partial

from aiohttp import web

from dots_server.web.site import SITE
from dots_tui.notation import line_name
from dots_tui.notation.positions import describe_start
from dots_tui.play.archive import Archive, parse_id
from dots_tui.play.hall import hall_rows
from dots_tui.play.learn import wording
from dots_tui.play.online.wording import marked_names
from dots_tui.play.records import GameRecord, HallRow
from dots_tui.rules import Game
from dots_tui.text.listings import hall_reply
from dots_tui.text.report import export_text
from dots_tui.ui.board.view import letters_of


async def _rows(request: web.Request) -> list[HallRow]:
    return await request.app[SITE].read(partial(hall_rows, "week" in request.query, None))


async def hall(request: web.Request) -> web.Response:
    return request.app[SITE].renderer.page(
        "hall.html", rows=await _rows(request), week="week" in request.query
    )


async def hall_json(request: web.Request) -> web.Response:
    return web.json_response(text=json.dumps(hall_reply(await _rows(request)).fields["rows"]) + "\n")


async def _record(request: web.Request) -> GameRecord:
    site = request.app[SITE]
    async with site.turn():
        return await Archive(site.backend.store).game(parse_id(request.match_info["id"]))


def _about(record: GameRecord) -> dict[str, object]:
    game = record.game
    return {
        "record": record,
        "game": game,
        "names": marked_names(record) if record.live else record.names,
        "letters": letters_of(record),
        "result": wording.result(record),
        "lines": [line_name(game.board, slot) for slot in game.lines],
        "start": describe_start(game.start),
        "strokes": _strokes(game),
    }


def _strokes(game: Game) -> list[tuple[str, list[int]]]:
    """The slots of each tone."""
    movers = dict(zip(game.lines, game.movers, strict=True))
    drawn = [slot for slot in range(game.board.slot_count) if game.is_drawn(slot)]
    tones = {1: "red", 2: "blue", None: "muted"}
    by_mover = [(tone, [slot for slot in drawn if movers.get(slot) == side]) for side, tone in tones.items()]
    return [("faint", game.empty_slots), *by_mover]


async def game(request: web.Request) -> web.Response:
    return request.app[SITE].renderer.page("game.html", **_about(await _record(request)))


async def game_picture(request: web.Request) -> web.Response:
    return request.app[SITE].renderer.page("board.svg", **_about(await _record(request)))


async def game_file(request: web.Request) -> web.Response:
    return web.Response(text=export_text(await _record(request)) + "\n")
