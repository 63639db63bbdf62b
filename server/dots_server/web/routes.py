"""Every path."""

from aiohttp import web

from dots_server.web import joining, pages, playing
from dots_server.web.guard import FILE, JOIN, add_headers, guard
from dots_server.web.screen_paths import PATHS
from dots_server.web.site import SITE, Site

MAX_BODY_BYTES = 1024


def make_application(site: Site) -> web.Application:
    application = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    application[SITE] = site
    application.on_response_prepare.append(add_headers)
    application.add_routes(
        [
            *(web.get(path, playing.page) for path in PATHS),
            *(web.get(playing.SOCKET + path, playing.socket) for path in PATHS),
            web.get("/hall", pages.hall),
            web.get("/hall.json", pages.hall_json),
            web.get("/game/{id}.txt", pages.game_file),
            web.get("/game/{id}.svg", pages.game_picture),
            web.get("/game/{id}", pages.game),
            web.get("/standings/{code}.csv", pages.standings_sheet),
            web.get("/standings/{code}.json", pages.standings_json),
            web.get("/standings/{code}", pages.standings),
            web.get("/join", joining.ask_for_code, name=f"{JOIN}-form"),
            web.post("/join", joining.take_code, name=f"{JOIN}-form"),
            web.get("/join/{code}", joining.ask, name=JOIN),
            web.post("/join/{code}", joining.sign_in, name=JOIN),
            web.get("/static/{name}", pages.static_file, name=FILE),
            web.get("/{name:robots.txt}", pages.static_file, name=f"{FILE}-robots"),
        ]
    )
    return application
