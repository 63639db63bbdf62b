import pytest

from dots_server import quota as limits
from dots_server.quota import DailyQuota
from dots_tui import belongings
from dots_tui.accounts import identity
from dots_tui.learn.analyst import analyse
from dots_tui.learn.queries import Reviews
from dots_tui.learn.review import Review
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from dots_tui.solo.setup import Setup
from tests.online.games import meet
from tests.support.clients import TextClient, new_key
from tests.support.play import play_out, refused
from tests.support.server import server_here

SMALL = Setup(Start(Board(2, 2)), "friend")


async def test_a_player_begins_so_many_games_a_day_and_can_finish_the_last(cluster, ada, bo, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_PER_PLAYER", 2)
    await (await meet(bo, ada))[0].resign()
    seat = await ada.classic(SMALL)
    await play_out([seat])
    for _ in range(5):  # Only the first of these adds a game.
        await seat.new_game(SMALL)
    await play_out([seat])
    await bo.online.seek(Terms())
    for request in (seat.new_game(SMALL), ada.classic(SMALL), ada.online.seek(Terms())):
        with refused("rate-limited") as caught:
            await request
    assert "one player is 2 new games a day" in caught.value.message
    assert len(await ada.archive.games_of(ada.account.profile.id)) == 2
    cluster.clock.advance(86_400)
    await seat.new_game(SMALL)


@pytest.mark.parametrize("connections", [1, 3])
@pytest.mark.parametrize(
    ("address", "same", "other"),
    [("192.0.2.1", "192.0.2.1", "192.0.2.2"), ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1")],
)
def test_an_addresss_limits_grow_with_its_connections(clock, connections, address, same, other):
    clock.now = 0
    quota = DailyQuota(connections, clock)
    for number in range(100 * connections):
        quota.add_game(number, address)
    for _ in range(10 * connections):
        quota.add_profile(address)
    for add in (quota.add_profile, lambda where: quota.add_game(999, where)):
        with refused("rate-limited"):
            add(same)
        add(other)


async def test_an_address_that_has_made_its_profiles_still_lets_its_players_in(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PROFILES_PER_CONNECTION", 0.1)
    async with server_here(tmp_path, connections_per_minute=20) as port:
        for key in (known := new_key(), None, known):
            (await TextClient.open(port, key)).drop()
        for key in (new_key(), None):
            with pytest.raises(ConnectionError, match="new profiles a day"):
                await TextClient.open(port, key)


async def test_past_its_limit_a_review_is_given_but_not_stored(ada, monkeypatch):
    monkeypatch.setattr(limits, "REVIEWED_PER_PLAYER", 3)
    await play_out([seat := await ada.classic(SMALL)])
    record = seat.state.record
    await analyse(ada.backend, review := Review(record.game), record.id, ada.account.profile.id)
    assert (
        review.complete
        and len(await ada.backend.database.read(lambda tx: Reviews(tx).reviewed(record.id))) == 3
    )


async def test_a_profile_has_so_many_keys(process, ada, bo, monkeypatch):
    monkeypatch.setattr(identity, "MAX_KEYS", 2)
    await belongings.link(bo.account, await ada.account.link_code())
    with refused("too-many-keys"):
        await belongings.link((await process.visit("third")).account, await ada.account.link_code())


async def test_a_game_that_undo_has_reopened_still_counts(ada, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_PER_PLAYER", 2)
    seat = await ada.classic(SMALL)
    with refused("rate-limited"):
        for _ in range(5):
            await play_out([seat])
            await seat.undo()
            await seat.new_game(SMALL)
    assert len(await ada.archive.games_of(ada.account.profile.id)) == 3
