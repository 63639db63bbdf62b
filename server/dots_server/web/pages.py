"""Pages to share, which need no script and no session, and the static files."""

import json
from collections.abc import Callable
from functools import partial

from aiohttp import web

from dots_server.web import playing
from dots_server.web.rendering import FILES, VERSION, render
from dots_server.web.site import SITE
from dots_server.web.visit import VISIT
from dots_tui.accounts.queries import Players
from dots_tui.games.archive import finished, game_to_see, game_to_watch
from dots_tui.games.records import GameRecord, parse_id
from dots_tui.games.visibility import Viewer, no_such_game
from dots_tui.learn import wording
from dots_tui.notation import line_name
from dots_tui.notation.positions import COLOURS, TURNS, describe_start
from dots_tui.online.wording import marked_names
from dots_tui.rules import Game
from dots_tui.solo.hall import hall_rows
from dots_tui.solo.queries import HallRow
from dots_tui.solo.setup import laid_out
from dots_tui.storage.transaction import Transaction
from dots_tui.text.listings import hall_reply
from dots_tui.text.report import export_text
from dots_tui.text.tournament_reports import standings_csv, tournament_reply
from dots_tui.tournaments import wording as tournament_wording
from dots_tui.tournaments.plan import parse_code
from dots_tui.tournaments.queries import read_tournament
from dots_tui.tournaments.records import Tournament
from dots_tui.ui.board.view import letters_of

GAMES_LISTED = 200
BYTES_A_REQUEST = 100_000
"""Compressing takes time, so a large file counts as several requests."""


async def static_file(request: web.Request) -> web.StreamResponse:
    if not (path := FILES.get(request.match_info["name"])):
        raise web.HTTPNotFound
    request.app[SITE].places.admission.count_request(
        request[VISIT].address, path.stat().st_size // BYTES_A_REQUEST
    )
    days = 365 if request.match_info.get("version") == VERSION else 1
    response = web.FileResponse(
        path, headers={"Cache-Control": f"max-age={days * 86_400}", "Vary": "Accept-Encoding"}
    )
    # aiohttp would compress a range too, and send bytes after a reply that has no body.
    whole = request.method == "GET" and not any(
        name.lower().startswith(("if-", "range")) for name in request.headers
    )
    # Even without a coding, this keeps it from sendfile, which would bypass the wire.
    response.enable_compression(None if whole else web.ContentCoding.identity)
    return response


async def _rows(request: web.Request) -> list[HallRow]:
    return await request.app[SITE].read(partial(hall_rows, "week" in request.query, None))


async def hall(request: web.Request) -> web.Response:
    return render("hall.html", rows=await _rows(request), week="week" in request.query)


async def hall_json(request: web.Request) -> web.Response:
    return web.json_response(text=json.dumps(hall_reply(await _rows(request)).fields["rows"]) + "\n")


async def _found(
    request: web.Request, find: Callable[[Viewer, int, Transaction], GameRecord | None]
) -> GameRecord:
    game_id, key = parse_id(request.match_info["id"]), request[VISIT].key

    def read(tx: Transaction) -> GameRecord | None:
        profile = Players(tx).with_key(key) if key else None
        return find(Viewer(profile.id if profile else 0), game_id, tx)

    if record := await request.app[SITE].read(read):
        return record
    raise no_such_game(game_id)


async def _record(request: web.Request) -> GameRecord:
    return finished(await _found(request, game_to_see))


async def app_at_game(request: web.Request) -> web.StreamResponse:
    await _found(request, game_to_watch if request.path.startswith("/watch/") else game_to_see)
    return await playing.page(request)


def _about(record: GameRecord) -> dict[str, object]:
    game = record.game
    return {
        "record": record,
        "game": game,
        "names": marked_names(record) if record.live else record.names,
        "letters": letters_of(record),
        "result": wording.result(record),
        "lines": [line_name(game.board, slot) for slot in game.lines],
        "start": describe_start(laid_out(record)),
        "colours": COLOURS[: game.seats],
        "strokes": _strokes(game),
    }


def _strokes(game: Game) -> list[tuple[str, list[int]]]:
    """The slots of each tone."""
    movers = dict(zip(game.lines, game.movers, strict=True))
    drawn = [slot for slot in range(game.board.slot_count) if game.is_drawn(slot)]
    tones = [*enumerate(TURNS[: game.seats], 1), (None, "muted")]
    by_mover = [(tone, [slot for slot in drawn if movers.get(slot) == side]) for side, tone in tones]
    return [("faint", game.empty_slots), *by_mover]


async def game(request: web.Request) -> web.Response:
    return render("game.html", **_about(await _record(request)))


async def game_picture(request: web.Request) -> web.Response:
    return render("board.svg", **_about(await _record(request)))


async def game_file(request: web.Request) -> web.Response:
    return web.Response(text=export_text(await _record(request)) + "\n")


async def _tournament(request: web.Request) -> Tournament:
    code = parse_code(request.match_info["code"])
    return await request.app[SITE].read(partial(read_tournament, code))


async def standings(request: web.Request) -> web.Response:
    site, tournament = request.app[SITE], await _tournament(request)
    return render(
        "standings.html",
        tournament=tournament,
        summary=tournament.summary,
        games=sorted(tournament.games, key=lambda game: -game.round)[:GAMES_LISTED],
        progress=tournament_wording.progress(tournament.summary, site.backend.database.clock()),
        wording=tournament_wording,
    )


async def standings_sheet(request: web.Request) -> web.Response:
    return web.Response(text=standings_csv(await _tournament(request)), content_type="text/csv")


async def standings_json(request: web.Request) -> web.Response:
    return web.json_response(text=tournament_reply(await _tournament(request)).render(as_json=True))
