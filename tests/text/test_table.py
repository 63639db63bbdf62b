import pytest

from tests.support.waiting import until
from tests.text.test_session import Talk, greeted


@pytest.fixture
async def sessions(visit):
    """Ada, who has drawn a line against Bo, and Cy, who watches."""
    ada, bo, cy = talks = [await greeted(await visit(name)) for name in ("ada", "bo", "cy")]
    for talk, name in zip(talks, ("Ada", "Bo", "Cy"), strict=True):
        await talk.ask(f"name {name}")
        await talk.ask("notices on")
    await ada.ask("room r 3x3 none")
    await bo.ask("room r")
    await ada.ask()
    assert (await cy.ask("room r"))["watching"] == 1
    for talk in talks:
        assert (await talk.ask(*["b1"] * (talk is ada)))["lines"] == ["b1"]
    yield talks
    for talk in talks:
        await talk.end()


def gist(reply):
    return reply["type"], reply.get("code")


async def test_say_and_mute(sessions):
    ada, bo, cy = sessions
    assert gist(await cy.ask("say oops")) == gist(await ada.ask("SAY  good LUCK")) == ("ok", None)
    for listener in (bo, cy):
        said = await listener.ask()
        assert (said["code"], said["name"], said["text"]) == ("said", "Ada", "Good luck")
    assert gist(await ada.ask("say you stink")) == ("error", "not-a-phrase")
    assert gist(await bo.ask("mute")) == gist(await ada.ask("say oops")) == ("ok", None)
    assert gist(await bo.ask("unmute")) == gist(await ada.ask("say gg")) == ("ok", None)
    assert (await bo.ask())["text"] == "Good game"


async def test_takeback(sessions):
    ada, bo, cy = sessions
    assert gist(await cy.ask("takeback")) == ("error", "spectator")
    assert gist(await ada.ask("takeback")) == ("waiting", None)
    assert gist(await bo.ask()) == ("notice", "takeback")
    assert gist(await bo.ask("decline")) == ("ok", None)
    assert gist(await ada.ask()) == ("notice", "offer-ended")
    await ada.ask("takeback")
    await bo.ask()
    for state in (await bo.ask("accept ada"), await ada.ask(), await cy.ask()):
        assert (state["lines"], state["turn"], state["takeback"]) == ([], 1, None)
    assert gist(await bo.ask("accept")) == ("error", "no-such-offer")
    assert ada.replies.empty()


async def test_a_spectator_is_told_of_the_rematch_and_the_series(sessions):
    ada, bo, cy = sessions
    await bo.ask("d1")
    await bo.ask("resign")
    await bo.ask("rematch")
    ada.send("rematch")
    *_, last, first = [await cy.ask() for _ in range(3)]
    assert (last["winner"], last["series"]) == (1, None)
    assert (first["players"], first["series"], first["you"]) == (["Bo", "Ada"], [0, 1], None)


async def test_a_player_who_comes_back_hears_what_was_said_and_asked(sessions, visit):
    ada, *_ = sessions
    await ada.ask("say oops")
    await ada.ask("takeback")
    later = Talk(await visit("bo"), as_json=False)
    later.send("online")
    await until(lambda: later.replies.qsize() >= 4)
    *_, opening, asks, says = await later.end()
    assert "1 watching." in opening and asks.startswith("Ada asks to take back") and says == "Ada says: Oops"


async def test_only_a_command_that_works_at_the_live_game_takes_a_player_there(sessions):
    ada, bo, _ = sessions
    await bo.ask("classic 2x2 friend")
    for command, code in (("accept", "no-such-offer"), ("takeback", "no-takeback"), ("claim", "too-soon")):
        assert gist(await bo.ask(command)) == ("error", code)
    assert gist(await bo.ask("say oops")) == ("ok", None)
    assert gist(await ada.ask()) == ("notice", "said")
    await ada.ask("takeback")
    assert gist(await bo.ask("decline")) == ("ok", None)
    assert gist(await ada.ask()) == ("notice", "offer-ended")
    assert (await bo.ask("board"))["game"] == "classic"
    await ada.ask("takeback")
    state = await bo.ask("accept")
    assert (state["game"], state["lines"]) == ("online", []) and bo.replies.empty()
