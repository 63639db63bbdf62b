import json
from functools import partial

import pytest

from dots_tui import belongings
from dots_tui.accounts.codes import code_hash
from dots_tui.my_data.queries import LISTS, PAGE, MyData
from dots_tui.notation import gamefile
from dots_tui.online.terms import parse_terms
from dots_tui.storage.tables.learn import completed
from dots_tui.text.exports import export_all
from tests.online.games import meet
from tests.support.admin import contents
from tests.support.databases import on_both_databases
from tests.support.history import many_games
from tests.support.play import refused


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


async def test_games_that_end_meanwhile_neither_repeat_nor_hide_others(connect, clock):
    ada = await connect("ada")
    add = partial(ada.backend.database.write, lambda tx: many_games(tx, ada.profile.id, 2 * PAGE))
    ids, reading = await add(), pieces(ada)
    first = await anext(reading)
    clock.advance(1000)
    await add()
    assert ids_in(first + "".join([piece async for piece in reading])) == ids[::-1]


async def test_an_export_that_a_deletion_cuts_short_says_so(connect):
    ada = await connect("ada")
    await ada.backend.database.write(lambda tx: many_games(tx, ada.profile.id, 2 * PAGE))
    await anext(reading := pieces(ada))
    await belongings.delete(ada.account)
    with refused("no-profile"):
        [piece async for piece in reading]


@on_both_databases
async def test_a_list_longer_than_a_page_is_whole(connect, database_url):
    ada = await connect("ada")
    rows = [{"player_id": ada.profile.id, "item": f"item {number:03}"} for number in range(2 * PAGE + 1)]
    await ada.backend.database.write(lambda tx: tx.connection.execute(completed.insert(), rows))
    assert (await exported(ada, True))["completed"] == [{"item": row["item"]} for row in rows]


@pytest.fixture
async def busy(visit):
    """Ada, with a bit of everything, and her secrets and other people's."""
    ada, bo, cy = [await visit(key) for key in ("browser:cookiehash", "bo's key", "cy's key")]
    for player, name in (ada, "Ada"), (bo, "Bo"), (cy, "Cy"):
        await player.account.rename(name)
    codes = [await ada.account.link_code(), await ada.account.new_resume_code()]
    await ada.backend.database.write(lambda tx: many_games(tx, ada.profile.id, 1))
    hers, his = await meet(ada, bo)
    await hers.say("Hello")
    await his.say("Oops")
    await (await cy.online.seat(hers.state.record.id)).say("Well played")
    await hers.abort()
    await ada.online.seek(parse_terms("3x3 3d"))
    await ada.online.block("Bo")
    await ada.online.report("Bo", "Rude")
    await cy.online.block("Ada")
    await cy.online.report("Ada", "Complaint")
    (await ada.streak()).close()
    return ada, [*codes, *map(code_hash, codes), "cookiehash", "bo's key", "Cy", "Well played", "Complaint"]


@on_both_databases
async def test_everything_is_hers_and_nothing_is_secret(busy, database_url):
    ada, secrets = busy
    data = await exported(ada, True)
    assert data["profile"]["name"] == "Ada" and data["profile"]["first_seen_at"].endswith("+00:00")
    assert [key["fingerprint"] for key in data["keys"]] == ["Browser cookie", "Resume code"]
    assert [one["address"] for one in data["addresses"]] == ["127.0.0.1"]
    assert [one["text"] for one in data["talk"] + data["reports"]] == ["Hello", "Rude"]
    assert [one["name"] for one in data["blocked"]] == ["Bo"] and len(data["offers"]) == 1
    endings = sorted((game["kind"], game["reason"] or "") for game in data["games"])
    assert endings == [("classic", "boxes"), ("online", "void"), ("streak", "")]
    assert len(ids_in(await exported(ada))) == 1
    assert [secret for secret in secrets if secret in json.dumps(data)] == []


@on_both_databases
async def test_deleting_a_profile_leaves_nothing_that_could_be_exported(busy, database_url, database):
    ada, _ = busy
    await belongings.delete(ada.account)
    left = await database.read(
        lambda tx: [name for name, part in LISTS.items() if MyData(tx).rows(part, ada.profile.id, ())[0]]
    )
    stored = contents(database_url)
    assert left == stored["block"] == stored["report"] == []
