"""Every path."""

from aiohttp import web
from aiohttp.typedefs import Handler

from dots_server.web import atom, downloads, joining, pages, playing, studies
from dots_server.web.guard import ATOM, FILE, JOIN, add_headers, guard
from dots_server.web.screen_paths import AT_GAME, PATTERNS
from dots_server.web.site import SITE, Site

MAX_BODY_BYTES = 1024
INDEXED = ("/", "/streak", "/classic", "/puzzle", "/board", "/hall", "/hall.json", "/robots.txt")
"""Search engines are asked to list no other path. robots.txt shuts nothing off, or they could not read that."""


async def _keep_unlisted(request: web.Request, response: web.StreamResponse) -> None:
    if request.path not in INDEXED:
        response.headers["X-Robots-Tag"] = "noindex"


def _app_page(path: str) -> Handler:
    if path.startswith("/study/"):
        return studies.app_at_study
    return pages.app_at_game if path.startswith(AT_GAME) else playing.page


def make_application(site: Site) -> web.Application:
    application = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    application[SITE] = site
    application.on_response_prepare.extend([add_headers, _keep_unlisted])
    application.add_routes(
        [
            *(web.get(path, _app_page(path)) for path in PATTERNS),
            *(web.get(playing.SOCKET + path, playing.socket) for path in PATTERNS),
            web.get("/feed/{token:[0-9a-f]+}", atom.feed, name=ATOM),
            web.get(r"/export/{name:games\.txt|data\.json}", downloads.my_data, allow_head=False),
            web.get("/hall", pages.hall),
            web.get("/hall.json", pages.hall_json),
            web.get("/game/{id}.txt", pages.game_file),
            web.get("/game/{id}.svg", pages.game_picture),
            web.get("/game/{id}", pages.game),
            web.get("/study/{study}.txt", studies.study_file),
            web.get("/standings/{code}.csv", pages.standings_sheet),
            web.get("/standings/{code}.json", pages.standings_json),
            web.get("/standings/{code}", pages.standings),
            web.get("/join", joining.ask_for_code, name=f"{JOIN}-form"),
            web.post("/join", joining.take_code, name=f"{JOIN}-form"),
            web.get("/join/{code}", joining.ask, name=JOIN),
            web.post("/join/{code}", joining.take_code, name=JOIN),
            web.post("/cookies", joining.settle_cookies, name=f"{JOIN}-cookies"),
            web.get("/signed-out", joining.signed_out, name=f"{JOIN}-signed-out"),
            web.get("/static/{name}", pages.static_file, name=FILE),
            web.get("/static/{version}/{name}", pages.static_file, name=f"{FILE}-versioned"),
            web.get("/{name:robots.txt}", pages.static_file, name=f"{FILE}-robots"),
        ]
    )
    return application
