"""A study's page and file, which exist only for its owner unless it is shared."""

from aiohttp import web

from dots_server.web import playing
from dots_server.web.site import SITE
from dots_server.web.visit import VISIT
from dots_tui.accounts.queries import Players
from dots_tui.learn.studies.library import read_study
from dots_tui.learn.studies.queries import StoredStudies
from dots_tui.learn.studies.records import StudyRecord, exported, parse_study_id
from dots_tui.storage.transaction import Transaction


async def _found(request: web.Request) -> StudyRecord:
    study_id, key = parse_study_id(request.match_info["study"]), request[VISIT].key

    def read(tx: Transaction) -> StudyRecord:
        profile = Players(tx).with_key(key) if key else None
        return StoredStudies(tx).seen_by(profile.id if profile else 0, study_id)

    return await request.app[SITE].read(read)


async def app_at_study(request: web.Request) -> web.StreamResponse:
    await _found(request)
    return await playing.page(request)


async def study_file(request: web.Request) -> web.Response:
    record, database = await _found(request), request.app[SITE].backend.database
    _, file = await read_study(database, record.player_id, record.id)
    return web.Response(
        text=await database.aside(lambda: exported(record.name, file)),
        headers={"Content-Disposition": f'attachment; filename="study-{record.id}.txt"'},
    )
