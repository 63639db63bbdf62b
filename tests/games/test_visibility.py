"""Who may see which game, in every way of asking for one."""

from contextlib import closing
from random import Random

import pytest

from dots_tui import belongings
from dots_tui.accounts.moderation import ban_player
from dots_tui.errors import Refused
from dots_tui.games.archive import game_to_see
from dots_tui.games.visibility import Viewer
from dots_tui.online.queries.table import Talk
from dots_tui.online.terms import Terms, parse_terms
from dots_tui.rules import Board, Start
from dots_tui.solo.hall import remove_scores
from dots_tui.solo.setup import Setup
from dots_tui.storage import Database
from dots_tui.text.report import export_text, review_report
from dots_tui.tournaments.plan import parse_plan
from tests.promises.test_stored_data import laid_out
from tests.support.admin import contents
from tests.support.history import ended_classic
from tests.support.play import lose_match, play_out, refused, win_match
from tests.support.waiting import until

FRIENDS = Setup(Start(Board(2, 2)), "friend")
NO_GAME = 9999


async def answer(asking, game_id):
    """`yes`, or the refusal without the ID."""
    try:
        found = await asking
    except Refused as refusal:
        return refusal.code, refusal.message.replace(str(game_id), "ID")
    getattr(found, "close", str)()
    return "yes" if found else "nothing"


async def answers(services, game_id):
    asks = {
        "export": services.archive.game,
        "watch": services.online.seat,
        "preview": services.online.glimpse,
    }
    return {way: await answer(ask(game_id), game_id) for way, ask in asks.items()}


async def listed(services, player):
    profile = player.account.profile
    on_card = [record.id for record in (await services.online.card(profile.name)).recent]
    assert on_card == [record.id for record in await services.archive.games_of(profile.id)][:10]
    return on_card


async def lose(seat, engine):
    """The careless AI can lose even to the worst play."""
    while seat.state.record.streak < 2:
        await win_match(seat, engine)
    await lose_match(seat, engine)


async def test_a_classic_game_is_like_no_game_to_others_until_it_is_shared(visit, database_url):
    ada, bo = await visit("ada"), await visit("bo")
    seat, nothing = await ada.classic(FRIENDS), await answers(bo, NO_GAME)
    game_id = seat.state.record.id
    assert await answers(bo, game_id) == nothing and nothing["export"][0] == "no-such-game"
    with refused("game-in-progress"):
        await ada.archive.share(game_id)
    await play_out([seat])
    assert await answers(bo, game_id) == nothing
    assert await answer(bo.archive.share(game_id), game_id) == await answer(
        bo.archive.share(NO_GAME), NO_GAME
    )
    assert {*(await answers(ada, game_id)).values()} == {"yes"}
    assert (await listed(ada, ada), await listed(bo, ada)) == ([game_id], [])

    await ada.archive.share(game_id)
    assert {*(await answers(bo, game_id)).values()} == {"yes"} and await listed(bo, ada) == [game_id]
    with refused("no-such-game"):
        await bo.archive.share(game_id, False)
    await seat.undo()
    assert await answers(bo, seat.state.record.id) == nothing
    await ada.archive.share(game_id, False)
    assert await answers(bo, game_id) == nothing


async def test_a_run_can_be_watched_only_while_it_lasts_and_its_player_is_here(visit, engine, database_url):
    ada, bo = await visit("ada"), await visit("bo")
    seat, nothing = await ada.streak(), await answers(bo, NO_GAME)
    first = seat.state.record
    assert await answers(bo, first.id) == nothing
    await win_match(seat, engine)
    await seat.start()
    for game_id in first.id, seat.state.record.id:
        assert await answers(bo, game_id) == nothing | {"watch": "yes", "preview": "yes"}
    assert await bo.archive.matches_of(first.run.id) == await listed(bo, ada) == []

    await ada.close()
    assert await answers(bo, first.id) == await answers(bo, seat.state.record.id) == nothing
    await visit("ada")
    watching = await bo.online.seat(first.id)
    await lose(seat, engine)
    await until(lambda: watching.state.record == seat.state.record)
    assert await answers(bo, first.id) == await answers(bo, seat.state.record.id) == nothing
    assert not (await bo.online.lobby()).games


async def test_sharing_one_match_shows_no_other_of_its_run(visit, engine):
    ada, bo = await visit("ada"), await visit("bo")
    seat = await ada.streak()
    first = seat.state.record
    await lose(seat, engine)
    await ada.archive.share(first.id)
    assert (await bo.online.seat(first.id)).state.record.id == first.id
    assert [match.id for match in await bo.archive.matches_of(first.run.id)] == [first.id]


async def test_a_saved_run_is_public_until_the_host_removes_it(visit, engine, database, database_url):
    ada, bo = await visit("ada"), await visit("bo")
    seat = await ada.streak()
    await win_match(seat, engine)
    await seat.save("Ada")
    await lose(seat, engine)
    matches = await listed(bo, ada)
    assert len(matches) == 3
    for game_id in matches:
        assert {*(await answers(bo, game_id)).values()} == {"yes"}
    with refused("always-public"):
        await ada.archive.share(matches[0], False)
    await database.write(lambda tx: remove_scores(tx, "Ada", "all"))
    assert await listed(bo, ada) == [] and await listed(ada, ada) == matches


async def test_private_games_do_not_crowd_public_ones_off_a_card(visit):
    ada, bo, cy = await visit("ada"), await visit("bo"), await visit("cy")
    await ada.online.room("tea", Terms(Start(Board(2, 2))))
    game_id = (await bo.online.room("tea", Terms())).game_id
    await play_out([await one.online.seat(game_id) for one in (ada, bo)])
    for _ in range(10):
        with closing(await ada.classic(FRIENDS)) as seat:
            await play_out([seat])
    assert await listed(cy, ada) == [game_id] and game_id not in await listed(ada, ada)


@pytest.mark.slow
async def test_a_ban_takes_a_name_off_every_list_and_hides_its_rating(visit, database, database_url):
    mal, bo, cy = await visit("mal"), await visit("bo"), await visit("cy")
    await mal.account.rename("Mallory")
    await mal.online.seek(parse_terms("5x5 5+3"))
    game_id = (await bo.online.seek(parse_terms("5x5 5+3"))).game_id
    seats = [await one.online.seat(game_id) for one in (mal, bo)]
    await play_out(seats)
    await seats[0].say("well played")
    await mal.online.seek(parse_terms("5x5 3d"))
    await mal.tournaments.create("cup", parse_plan("swiss 3 3x3 5+3"))
    await mal.tournaments.join("cup")
    await (await mal.streak()).start()
    for one in mal, bo:
        await one.online.room("tea", Terms())

    async def naming():
        lobby = await cy.online.lobby()
        lists = {
            "people": lobby.people,
            "offers": (lobby.offers, await cy.online.offers()),
            "recent": lobby.recent,
            "live": [one for one in lobby.games if one.kind == "online"],
            "runs": [one for one in lobby.games if one.kind == "streak"],
            "leaders": await cy.online.leaders(),
            "opponents": await bo.online.opponents(),
            "talk": await database.read(lambda tx: Talk(tx).company(game_id)),
            "tournaments": await cy.tournaments.listed(),
            "standings": await cy.tournaments.show("cup"),
        }
        return {name: "Mallory" in repr(shown) for name, shown in lists.items()}

    assert all((await naming()).values()) and (await cy.online.card("Mallory")).person.rating
    await database.write(lambda tx: ban_player(tx, "Mallory"))
    assert not any((await naming()).values()) and not (await cy.online.card("Mallory")).person.rating
    assert "Mallory" in (await cy.archive.game(game_id)).names


async def test_a_strangers_review_of_its_file_stores_nothing_with_a_private_game(visit, sqlite_url):
    ada, bo = await visit("ada"), await visit("bo")
    (record,) = await ended_classic(ada, "easy=")
    for reader, stores in (bo, False), (ada, True):
        await review_report(reader.backend, export_text(record).encode(), True, reader.profile.id)
        assert bool(contents(sqlite_url)["reviewed_position"]) == stores


async def test_linking_takes_private_games_along(visit):
    ada, laptop = await visit("ada"), await visit("laptop")
    (record,) = await ended_classic(laptop, "easy+")
    await belongings.link(laptop.account, await ada.account.link_code())
    assert not (await ada.archive.game(record.id)).public


async def test_at_their_own_machine_a_player_can_export_any_profiles_game(services):
    (record,) = await ended_classic(services, "easy+")
    await services.account.switch("Other")
    assert await services.archive.game(record.id) == record


@pytest.mark.slow_variants
@pytest.mark.parametrize("seed", range(4))
async def test_counting_up_finds_only_what_was_shared_or_saved(visit, engine, seed):
    random, ada, bo = Random(seed), await visit("ada"), await visit("bo")
    classic, streak = await ada.classic(FRIENDS), await ada.streak()
    shared, runs, saved = set(), {}, set()
    for _ in range(12):
        match random.choice(["classic", "undo", "win", "reset"]):
            case "win":
                await win_match(streak, engine)
                runs[streak.state.record.id] = streak.state.record.run.id
                if random.random() < 0.3:
                    await streak.save("Ada")
                    saved.add(streak.state.record.run.id)
            case "reset":
                await streak.reset()
            case deed:
                await (
                    classic.undo()
                    if deed == "undo" and classic.state.game.over
                    else classic.new_game(FRIENDS)
                )
                await play_out([classic])
                if random.random() < 0.4:
                    shared.add((await ada.archive.share(classic.state.record.id)).id)
    await ada.close()
    expected = shared | {game_id for game_id, run_id in runs.items() if run_id in saved}
    nothing = await answers(bo, NO_GAME)
    assert {game_id for game_id in range(1, 30) if await answers(bo, game_id) != nothing} == expected


async def test_solo_games_from_a_release_are_private_too(tmp_path):
    database = Database(laid_out(tmp_path, "0001", "server.db", "server.db-wal"))
    seen = await database.read(lambda tx: [one for one in range(1, 9) if game_to_see(Viewer(), one, tx)])
    await database.close()
    assert seen == [1, 2, 3, 4]  # Two saved runs; then one that was not, and two Classic games.
