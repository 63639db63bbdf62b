"""No address can use up what everyone needs, and a class behind one is not hindered."""

from collections import Counter

import pytest

from dots_tui import belongings
from dots_tui.accounts.queries import Players
from dots_tui.askers import Asker, asking_as
from dots_tui.errors import Refused
from dots_tui.tournaments import director, plan, queries, requests
from dots_tui.tournaments.plan import parse_plan
from dots_tui.tournaments.wording import why_over
from tests.support.play import refused

USUAL = parse_plan("swiss 3 2x2 180+0")


def at(address):
    return asking_as(Asker(address))


async def make(club, name, count=1):
    """Coded `ada0`, `ada1` and so on."""
    tournaments = await club.arrive(name)
    for number in range(count):
        await tournaments.create(f"{name.lower()}{number}", USUAL)


async def begin(club, organiser, code):
    for side in ("Red", "Blue"):
        await (await club.arrive(f"{side} {code}")).join(code)
    await club.player(organiser).start(code)


async def forget(club, name):
    player_id = club.players[name].profile.id
    await club.drop(name)
    await club.process.database.write(lambda tx: belongings.forget(tx, player_id))


async def tick(club):
    await club.process.live_play.timekeeper.tick()


async def codes(club):
    return [one.code for one in await club.organiser.listed()]


@pytest.fixture
def small_server(monkeypatch):
    monkeypatch.setattr(requests, "MAX_UNFINISHED", 8)
    monkeypatch.setattr(requests, "MAX_PER_ADDRESS", 6)


@pytest.mark.slow
async def test_twenty_guests_make_five_each_and_delete_their_profiles(club):
    names = [f"Guest {letter * 2}" for letter in "abcdefghjkmnpqrstuvw"]
    joiners = [await club.arrive(name) for name in ("Ada", "Bo")]
    with at("flood"):
        await make(club, "Teacher", 2)
        for number, name in enumerate(names):
            guest = await club.arrive(name)
            for code in (f"t{number}-{one}" for one in range(5)):
                try:
                    await guest.create(code, USUAL)
                except Refused as refusal:
                    assert refusal.code == "too-many-tournaments"
                    continue
                for joiner in joiners:
                    await joiner.join(code)
    assert len(await codes(club)) == requests.MAX_PER_ADDRESS
    await make(club, "Cy")
    with at("flood"):
        await make(club, "Head")
    for name in names:
        await forget(club, name)
    with at("flood"):
        await make(club, "Di")
    await tick(club)
    assert {*await codes(club)} == {"teacher0", "teacher1", "head0", "cy0", "di0"}


@pytest.mark.parametrize("fate", ["deleted", "banned"])
async def test_an_open_one_is_called_off_when_its_organiser_goes(club, database_url, fate):
    await make(club, "Ada")
    await club.organiser.join("ada0")
    await tick(club)
    assert (await club.show("ada0")).summary.status == "open"
    if fate == "deleted":
        await forget(club, "Ada")
    else:
        await club.process.database.write(
            lambda tx: Players(tx).set_banned(Players(tx).with_key("Ada").id, True)
        )
    await tick(club)
    assert why_over((await club.show("ada0")).summary) == "It never began: its organiser has gone."
    await club.organiser.create("ada0", USUAL)


async def test_a_running_one_outlasts_its_organiser_until_its_place_is_needed(club, monkeypatch):
    monkeypatch.setattr(requests, "MAX_UNFINISHED", 1)
    await make(club, "Ada")
    await begin(club, "Ada", "ada0")
    with refused("too-many-tournaments"), at("elsewhere"):
        await club.organiser.create("cup", USUAL)
    await forget(club, "Ada")
    await tick(club)
    assert await codes(club) == ["ada0"] and (await club.show("ada0")).in_play
    await club.organiser.create("cup", USUAL)
    ended = await club.show("ada0")
    assert (ended.summary.ending, ended.in_play) == ("gave-way", [])


@pytest.mark.usefixtures("small_server")
async def test_on_a_full_server_the_address_with_most_gives_up_its_emptiest(club):
    with at("school"):
        await make(club, "Teacher", 2)
    with at("flood"):
        for name in ("Ada", "Bo", "Cy"):
            await make(club, name, 2)
        with refused("too-many-tournaments"):
            await make(club, "Flo")
        await begin(club, "Ada", "ada0")
        await club.player("Cy").join("ada1")
    with at("home"):
        await make(club, "Di", 2)
        with refused("too-many-tournaments"):
            await make(club, "Ed")
    assert {*await codes(club)} == {"teacher0", "teacher1", "ada0", "ada1", "cy0", "cy1", "di0", "di1"}


@pytest.mark.usefixtures("small_server")
async def test_pupils_with_five_each_do_not_keep_out_their_teacher(club):
    await make(club, "Ada", 5)
    await make(club, "Bo")
    await make(club, "Teacher")
    assert {"bo0", "teacher0"} < {*await codes(club)}


async def test_an_open_one_gives_way_once_its_organiser_is_long_gone(club, database_url, monkeypatch):
    monkeypatch.setattr(requests, "MAX_UNFINISHED", 2)
    for name in ("Ada", "Bo"):
        await make(club, name)
        for player in (club.organiser, club.player("Ada")):
            await player.join(f"{name.lower()}0")
    await club.drop("Bo")
    with refused("too-many-tournaments"):
        await make(club, "Cy")
    club.cluster.clock.advance(3601)
    await club.player("Cy").create("cy0", USUAL)
    assert {*await codes(club)} == {"ada0", "cy0"}


async def test_addresses_take_turns_in_the_list(club, database_url, monkeypatch):
    monkeypatch.setattr(queries, "PLAYED_LISTED", 2)
    with at("school"):
        await make(club, "Teacher", 2)
    with at("flood"):
        await make(club, "Ada", 4)
    assert (await codes(club))[:4] == ["ada3", "teacher1", "ada2", "teacher0"]
    for name, code in (("Teacher", "teacher0"), ("Ada", "ada0"), ("Ada", "ada1")):
        await begin(club, name, code)
        await club.player(name).stop(code)
    assert (await codes(club))[-2:] == ["ada1", "teacher0"]


async def join_from(club, address, names):
    with at(address):
        for name in names.split():
            await (await club.arrive(name)).join("cup")


async def test_one_address_may_fill_a_tournament_and_still_keeps_nobody_else_out(club, monkeypatch):
    monkeypatch.setitem(plan.MAX_PLAYERS, "robin", 4)
    await club.open("robin 1", "")
    await join_from(club, "school", "Ada Bo Cy Di")
    with refused("tournament-full"):
        await join_from(club, "school", "Ed")
    await join_from(club, "home", "Flo Gil")
    with refused("tournament-full"):
        await join_from(club, "elsewhere", "Hal")
    assert (await club.show()).summary.players == 6


async def test_those_who_join_and_go_use_up_no_places(club, database_url, monkeypatch):
    monkeypatch.setitem(plan.MAX_PLAYERS, "robin", 2)
    await club.start("robin 4 2x2 none", "Ada Bo")
    await club.player("Bo").leave("cup")
    for name in ("Cy", "Di", "Ed", "Flo", "Gil", "Hal", "Ida", "Jo"):
        await (await club.arrive(name)).join("cup")
        await (club.player(name).leave("cup") if name < "F" else forget(club, name))
    await club.organiser.join("cup")
    assert await club.states() == {"Ada": "active", "Bo": "left", "Org": "active"}


async def test_one_address_cannot_play_all_of_an_arenas_games(club, monkeypatch):
    monkeypatch.setattr(director, "MAX_ARENA_GAMES", 4)
    await club.open("arena 30 2x2 none", "")
    await join_from(club, "flood", "Ada Bo")
    await club.organiser.start("cup")
    for _ in range(3):
        await club.finish_games()
        await club.wait()
    await join_from(club, "home", "Cy Di")
    over = await club.play_out()
    games = Counter(player.name for game in over.games for player in game.players)
    assert (games["Ada"], games["Cy"], over.summary.ending) == (4, 2, "game-limit")


async def test_a_finished_one_forgets_where_its_people_came_from(club, database_url):
    async def origins():
        tournament = await club.show()
        return {tournament.summary.origin, *(row.entrant.origin for row in tournament.rows)}

    await club.start("swiss 1 2x2 none", "Ada Bo")
    await club.play_out()
    await club.process.database.write(requests.forget_unplayed)
    assert None not in await origins()
    club.cluster.clock.advance(requests.UNPLAYED_DAYS * 86_400)
    await club.process.database.write(requests.forget_unplayed)
    assert await origins() == {None}
