from unittest import mock

from dots_tui.errors import Unavailable
from dots_tui.online.terms import parse_terms
from tests.text.test_session import Talk, greeted

LIVE, SLOW = parse_terms("3x3 5+3"), parse_terms("3x3 3d")


def gist(reply):
    return reply["type"], reply.get("code")


async def test_the_command_given_on_connecting_is_answered_before_what_waits_is_told(visit):
    ada, bo = await visit("ada"), await visit("bo")
    await ada.online.room("r", SLOW)
    await bo.online.room("r", SLOW)
    await bo.online.challenge(ada.account.profile.name, LIVE)
    talk = Talk(await visit("ada"), as_json=False, first_command="online 1")
    _, board, challenge = await talk.end()
    assert "Your turn" in board and "challenges you" in challenge


async def test_a_request_that_completes_a_change_of_player_is_still_awaited(visit):
    earlier, later, bo = await visit(), await visit(), await visit("bo")
    talk = await greeted(later)
    with mock.patch.object(later.online, "join", side_effect=Unavailable("storage-unavailable", "Down.")):
        assert gist(await talk.ask(f"resume {earlier.account.resume_code}"))[0] == "error"
    assert gist(await talk.ask("room r 3x3 5+3")) == ("waiting", None)
    await bo.online.room("r", LIVE)
    assert (await talk.ask())["players"][0] == earlier.account.profile.name
    await talk.end()


async def test_a_game_that_begins_while_its_room_is_asked_for_again_is_told_once(visit):
    ada, bo = await visit("ada"), await visit("bo")
    talk, room = await greeted(ada), ada.online.room

    async def taken_meanwhile(code, terms):
        await bo.online.room(code, terms)
        return await room(code, terms)

    await talk.ask("room r 3x3 5+3")
    with mock.patch.object(ada.online, "room", taken_meanwhile):
        assert (await talk.ask("room r 3x3 5+3"))["lines"] == []
    assert await talk.end() == []
