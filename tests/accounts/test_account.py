import asyncio

import pytest

from dots_tui import belongings
from dots_tui.accounts.profile import BROWSER, Settings
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from tests.support.databases import on_both_databases
from tests.support.play import draw, refused, win_match
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("database_url")


async def test_a_key_is_an_identity_and_keeps_its_settings(connect):
    first, twin, stranger = await asyncio.gather(connect("a"), connect("a"), connect("b"))
    assert first.account.profile == twin.account.profile != stranger.account.profile
    await first.account.set_settings(Settings("light", ascii=True, pace="slow"))
    assert (
        (await connect("a")).account.profile.settings
        == twin.account.profile.settings
        == Settings("light", True, "slow")
    )


async def test_a_guest_resumes_by_a_code_that_is_stored_only_hashed(connect, database):
    guest, later = await connect(), await connect()
    code = guest.account.resume_code
    await draw(await guest.classic(), "b1")
    with refused("bad-code"):
        await later.account.resume("nonsense")
    await later.account.resume(f" {code.upper().replace('-', ' ')} ")
    assert (later.account.profile, later.account.resume_code) == (guest.account.profile, code)
    assert (await later.classic()).state.game.lines[0] == 0
    stored = await database.read(lambda tx: str(tx.connection.exec_driver_sql("SELECT * FROM player").all()))
    assert len(code.replace("-", "")) * 5 >= 80 and code not in stored


async def test_a_name_belongs_to_whoever_took_it_first_even_just_after_they_leave_it(connect):
    owner, rival = await connect("a"), await connect("b")
    await owner.account.rename("Alice")
    await owner.account.rename("Alicia")
    for name in ("alice", "\u0410lice", "ALICIA"):
        with refused("name-taken"):
            await rival.account.rename(name)
    for number in range(19):
        await owner.account.rename(f"Alice the {number + 2}")
    await rival.account.rename("Alice")
    assert rival.account.profile.name == "Alice"


@on_both_databases
async def test_of_several_who_ask_for_one_name_at_once_one_gets_it(connect):
    accounts = [(await connect()).account for _ in range(4)]
    results = await asyncio.gather(*(account.rename("Ada") for account in accounts), return_exceptions=True)
    assert results.count(None) == 1 and sum(isinstance(result, Refused) for result in results) == 3


async def test_a_link_code_adds_a_key_once_and_briefly(connect, clock):
    owner, laptop, phone = await connect("a"), await connect("b"), await connect("c")
    code = await owner.account.link_code()
    with refused("already-linked"):
        await belongings.link(owner.account, code)
    with refused("no-key"):
        await belongings.link((await connect()).account, code)
    await belongings.link(laptop.account, code)
    assert (await connect("b")).account.profile == laptop.account.profile == owner.account.profile
    with refused("bad-code"):
        await belongings.link(phone.account, code)
    code = await owner.account.link_code()
    clock.advance(601)
    with refused("bad-code"):
        await belongings.link(phone.account, code)


@pytest.mark.slow
async def test_linking_brings_the_keys_scores_along_and_loses_no_streak(connect, engine):
    owner, laptop, endings = await connect("a"), await connect("b"), []
    laptop.account.endings.add(endings.append)
    seat = await laptop.streak()
    await win_match(seat, engine)
    code = await owner.account.link_code()
    with refused("unsaved-streak"):
        await belongings.link(laptop.account, code)
    await seat.save("Laptop")
    await belongings.link(laptop.account, code)
    (row,) = await owner.hall.rows(None)
    assert (row.player_id, endings) == (owner.account.profile.id, [])
    assert len(await owner.archive.matches_of(row.run_id)) == 1


async def test_a_guest_becomes_permanent_by_linking_a_key(connect):
    guest, keyed = await connect(), await connect("a")
    await belongings.link(keyed.account, await guest.account.link_code())
    assert keyed.account.profile.id == guest.account.profile.id and not keyed.account.profile.guest
    assert guest.account.resume_code is None


async def test_a_removed_key_is_a_stranger_and_its_connection_ends(connect):
    owner, laptop, endings = await connect("a"), await connect("b"), []
    await belongings.link(laptop.account, await owner.account.link_code())
    laptop.account.endings.add(endings.append)
    with refused("key-in-use"):
        await owner.account.remove_key("a")
    await owner.account.remove_key("b")
    assert [key.fingerprint for key in await owner.account.keys()] == ["a"]
    assert (await connect("b")).account.profile.id != owner.account.profile.id
    assert len(endings) == 1


async def test_deleting_a_profile_removes_its_scores_and_frees_its_name(connect, engine):
    owner, endings = await connect("a"), []
    owner.account.endings.add(endings.append)
    seat = await owner.streak()
    await win_match(seat, engine)
    await seat.save("Ada")
    await belongings.delete(owner.account)
    assert endings == ["This profile has been deleted."] and await owner.hall.rows(None) == []
    with refused("no-such-game"):
        await owner.archive.game(seat.state.record.id)
    with refused("no-profile"):
        await seat.start()
    await (await connect("b")).account.rename("Ada")


async def test_a_ban_ends_the_connection_and_bars_the_next(connect, database):
    player, endings = await connect("a"), []
    player.account.endings.add(endings.append)
    await database.write(lambda tx: Players(tx).set_banned(player.account.profile.id, True))
    await until(lambda: endings)
    with refused("banned"):
        await connect("a")


async def test_people_who_share_a_machine_switch_profiles(connect):
    services = await connect(local=True)
    await draw(await services.classic(), "b1")
    await services.account.switch("Bo")
    assert (await services.classic()).state.game.lines == ()
    assert (await connect(local=True)).account.profile.name == "Bo"
    await services.account.switch("player")
    assert (await services.classic()).state.game.lines[0] == 0
    assert [profile.name for profile in await services.account.profiles()] == ["Player", "Bo"]
    with refused("local-only"):
        await (await connect()).account.switch("Player")


async def test_deleting_a_local_profile_ends_its_other_windows_only(connect):
    windows, endings = [await connect(local=True) for _ in range(2)], []
    deleted = windows[0].account.profile.id
    for window in windows:
        window.account.endings.add(lambda _, window=window: endings.append(window))
    await belongings.delete(windows[0].account)
    await until(lambda: endings)
    assert endings == windows[1:] and windows[0].account.profile.id != deleted


async def test_a_ban_that_arrives_during_a_failing_resume_still_ends_the_connection(connect, database):
    guest, endings = await connect(), []
    guest.account.endings.add(endings.append)
    ban = asyncio.create_task(
        database.write(lambda tx: Players(tx).set_banned(guest.account.profile.id, True))
    )
    async with asyncio.timeout(60):
        while not endings:
            with refused("bad-code"):
                await guest.account.resume("x")
    await ban
    assert endings == ["You are banned from this server."]


async def test_a_guests_code_outlives_the_linking_of_a_key(connect):
    guest, keyed, later = await connect(), await connect("a"), await connect()
    code = guest.account.resume_code
    await belongings.link(keyed.account, await guest.account.link_code())
    await guest.account.remove_key("a")
    await later.account.resume(code)
    assert later.account.profile == guest.account.profile


async def test_an_account_lists_what_it_may_do(connect):
    anyone = {"rename", "delete"}
    served = anyone | {"keys", "link_code"}
    assert (await connect(local=True)).account.actions == anyone | {"switch"}
    assert (await connect()).account.actions == served | {"resume"}
    assert (await connect(key="k")).account.actions == served | {"link"}
    assert (await connect(key=BROWSER + "b")).account.actions == served | {"link", "resume_code", "sign_out"}


async def test_signing_out_never_takes_the_last_way_in(connect):
    keyed, browser = [(await connect(key=key)).account for key in ("k", BROWSER + "b")]
    with refused("no-key"):
        await keyed.sign_out()
    with refused("key-in-use"):
        await browser.sign_out()
    assert [len(await account.keys()) for account in (keyed, browser)] == [1, 1]
