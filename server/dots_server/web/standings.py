"""A tournament's standings, which need no script and no session."""

from functools import partial

from aiohttp import web

from dots_server.online.tournaments import views
from dots_server.online.venue import for_feed
from dots_server.web.site import SITE
from dots_tui.play.tournaments import wording
from dots_tui.play.tournaments.plan import parse_code
from dots_tui.play.tournaments.records import Tournament
from dots_tui.text.tournament_reports import standings_csv, tournament_reply

GAMES_LISTED = 200


async def _tournament(request: web.Request) -> Tournament:
    code = parse_code(request.match_info["code"])
    return await request.app[SITE].read(for_feed(partial(views.tournament, code)))


async def page(request: web.Request) -> web.Response:
    site, tournament = request.app[SITE], await _tournament(request)
    return site.renderer.page(
        "standings.html",
        tournament=tournament,
        summary=tournament.summary,
        games=sorted(tournament.games, key=lambda game: -game.round)[:GAMES_LISTED],
        progress=wording.progress(tournament.summary, site.backend.store.clock()),
        wording=wording,
    )


async def as_csv(request: web.Request) -> web.Response:
    return web.Response(text=standings_csv(await _tournament(request)), content_type="text/csv")


async def as_json(request: web.Request) -> web.Response:
    return web.json_response(text=tournament_reply(await _tournament(request)).render(as_json=True))
