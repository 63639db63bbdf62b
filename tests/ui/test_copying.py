"""A link, a code or a command shows whole on one row, or a button that copies it stands in its place."""

import pytest

from dots_tui.destination import Destination
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from dots_tui.tournaments.plan import parse_plan
from dots_tui.ui.screens import routes
from tests.support.history import ended_classic
from tests.ui.driving import playing

SIZES = [(80, 24), (40, 20), (160, 48), (48, 42)]
LONG_CODE = "the-springfield-autumn-open-2026"


@pytest.fixture(
    params=["d.example", "dots.games.springfield-elementary.school.example"], ids=["short", "long"]
)
def host(request):
    return request.param


@pytest.fixture
async def gus(visit, host):
    services = await visit()
    await services.account.rename("Gus")
    services.web_url, services.online.ssh_address = f"https://{host}", f"-p 2222 {host}"
    return services


async def shared_game(services):
    (record,) = await ended_classic(services, "club+")
    return await services.archive.share(record.id)


async def sizes(user):
    for width, height in SIZES:
        await user.resize(width, height)
        yield width


async def check(user, text, button, room):
    """With that much room it must show. Either way, a tap copies all of it."""
    await user.press("f1")  # Any key clears the last notice.
    shown = user.shows(text)
    assert shown or len(text) > room, user.text
    assert shown != user.shows(button), user.text
    user.app.copy_to_clipboard("")
    await user.tap(text if shown else button)
    assert user.app.clipboard == text


async def test_the_link_of_a_finished_game(gus, host):
    record = await shared_game(gus)
    async with playing(gus, Destination("classic")) as user:
        async for width in sizes(user):
            link = f"https://{host}/game/{record.id}"
            await user.press("f1")
            assert user.shows(link) or len(link) > width - 4, user.text
            for target in ("Share", link)[: 1 + user.shows(link)]:
                user.app.copy_to_clipboard("")
                await user.tap(target)
                assert user.app.clipboard == link


async def test_the_link_hides_with_the_result_behind_another_card(gus, host):
    await shared_game(gus)
    async with playing(gus, Destination("classic")) as user:
        await user.sees("https://")
        await user.press("o")
        assert not user.shows("https://")
        await user.press("escape")
        await user.sees("https://")


async def test_a_notice_is_not_cut_short_behind_a_card(gus):
    await shared_game(gus)
    async with playing(gus, Destination("classic")) as user:
        async for _ in sizes(user):
            await user.press("y")
            await user.sees("Copied.")
            assert "…" not in user.text.splitlines()[0]


async def test_an_export_command_too_wide_for_the_panel_shows_when_it_is_copied(gus, host):
    (record,) = await ended_classic(gus, "club+")
    command = f"ssh -p 2222 {host} export {record.id}"
    async with playing(gus, Destination("classic")) as user:
        await user.press("p")
        await check(user, command, "y Copy export command", 28)
        assert user.shows(command)
        await user.resize(40, 20)
        assert user.shows(command) or not user.shows("ssh")


async def test_an_invitation_to_a_room(gus, host):
    code = "attic" if len(host) < 10 else LONG_CODE
    async with playing(gus, Destination("room", room=code)) as user:
        async for width in sizes(user):
            await check(user, f"https://{host}/room/{code}", "Copy link", width - 2)
            await check(user, f"ssh -t -p 2222 {host} room {code}", "Copy command", width - 2)
            assert user.shows(code)


async def test_an_invitation_to_a_tournament(gus, ada, host):
    await ada.tournaments.create(LONG_CODE, parse_plan("arena 30 5x5 5+3"))
    async with playing(gus, Destination("tournament", tournament=LONG_CODE)) as user:
        async for width in sizes(user):
            await check(user, f"https://{host}/tournament/{LONG_CODE}", "Copy link", width - 2)
            await check(user, f"ssh -t -p 2222 {host} tournament {LONG_CODE}", "Copy command", width - 2)
            await user.press("f1")
            assert user.shows(LONG_CODE)
        await user.resize(40, 20)
        user.app.open(routes.page("tournaments"))
        await user.sees("Open to join")
        assert user.shows(LONG_CODE)


@pytest.mark.slow
async def test_the_codes_of_a_profile(gus, host, monkeypatch):
    async def link_code():
        return "abcd-efgh-jkmn"

    monkeypatch.setattr(gus.account, "link_code", link_code)
    async with playing(gus, size=(40, 20)) as user:
        await user.press("a")
        await check(user, gus.account.resume_code, "Copy code", 38)
        await user.press("g")
        async for width in sizes(user):
            await check(user, f"https://{host}/join/abcd-efgh-jkmn", "Copy link", width - 4)
            assert user.shows(" abcd-efgh-jkmn ")


@pytest.mark.slow
async def test_a_shared_position(gus, host):
    async with playing(gus, Destination("board")) as user:
        await user.press("y")
        async for width in sizes(user):
            await check(user, f"https://{host}/board/5x5", "Copy link", width - 4)
            await check(user, f"ssh -t -p 2222 {host} board", "Copy command", width - 4)


async def test_the_way_back_always_shows_its_code(gus, ada, host):
    code = gus.account.resume_code
    await gus.online.room("attic", Terms(Start(Board(3, 3))))
    await ada.online.room("attic", Terms())
    async with playing(gus) as user:
        await user.sees("If you drop")
        async for width in sizes(user):
            await check(
                user, f"ssh -p 2222 {code}@{host}", "o Copy ssh command", width - 2 if width < 60 else 28
            )
            await user.press("f1")
            assert user.shows(f"{code}@{host}") or (user.shows(code) and user.shows("ssh CODE@HOST"))
        user.app.copy_to_clipboard("")
        await user.press("o")
        assert user.app.clipboard == f"ssh -p 2222 {code}@{host}"


async def test_the_way_back_keeps_its_code_when_it_is_copied_in_a_cramped_window(gus, ada):
    await gus.online.room("attic", Terms(Start(Board(7, 7))))
    await ada.online.room("attic", Terms())
    async with playing(gus, size=(40, 20)) as user:
        await user.sees("ssh CODE@HOST")
        assert user.rows[-1].strip() == gus.account.resume_code
        await user.press("o")
        await user.sees("Copied.")
        assert user.rows[-1].strip() == gus.account.resume_code


@pytest.mark.parametrize("host", ["dots.games.example"])
async def test_the_keys_reach_a_copy_button_only_while_it_shows(gus, host):
    async def reached(user):
        labels = set()
        for _ in range(5):
            await user.press("tab")
            labels.add(str(getattr(user.app.focused, "label", "")))
        return labels

    async with playing(gus, Destination("room", room="attic"), (40, 20)) as user:
        assert "Copy command" in await reached(user)
        await user.resize(80, 24)
        assert "Copy command" not in await reached(user)
