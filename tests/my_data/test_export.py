import json

from dots_tui.my_data.queries import PAGE
from dots_tui.notation import gamefile
from dots_tui.text.exports import export_all
from tests.support.databases import on_both_databases
from tests.support.history import many_games


def pieces(services, as_json=False):
    return export_all(services.backend.database, services.profile.id, as_json)


async def exported(services, as_json=False):
    text = "".join([piece async for piece in pieces(services, as_json)])
    return json.loads(text) if as_json else text


def ids_in(text):
    return [
        int(gamefile.read(f"ID: {file}".encode()).headers["id"])
        for file in f"\n\n{text}".split("\n\nID: ")[1:]
    ]


@on_both_databases
async def test_every_game_comes_once_and_the_newest_first(connect, database_url):
    ada, bo = await connect("ada"), await connect("bo")
    ids = await ada.backend.database.write(lambda tx: many_games(tx, ada.profile.id, 3 * PAGE))
    assert ids_in(await exported(ada)) == ids[::-1]
    assert [game["id"] for game in (await exported(ada, True))["games"]] == ids[::-1]
    assert await exported(bo) == "" and (await exported(bo, True))["games"] == []
