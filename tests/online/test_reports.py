import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui import belongings
from dots_tui.online import reports
from dots_tui.online.queries.reports import Reports
from dots_tui.online.queries.table import KEPT_SECONDS, Talk
from tests.online.games import meet
from tests.support.databases import on_both_databases
from tests.support.play import refused


@pytest.fixture
def filed(process):
    return lambda: process.database.read(lambda tx: Reports(tx).open())


@on_both_databases
async def test_a_report_keeps_the_last_game_together_and_its_talk(cluster, process, ada, bo, filed):
    cy = await process.visit("cy", "Cy")
    await (await meet(ada, bo))[0].resign()
    hers, his = await meet(ada, bo)
    await his.say("Oops")
    await hers.say("Thanks")
    await (await cy.online.seat(hers.state.record.id)).say("Hello")
    await hers.resign()
    await (await meet(ada, cy))[0].resign()
    await ada.online.report("bo", "  He was\trude ")
    await bo.account.rename("Angel")
    cluster.clock.advance(KEPT_SECONDS + 1)
    await process.database.write(lambda tx: Talk(tx).forget_old())
    (report,) = await filed()
    assert (report.by, report.about, report.named, report.text) == ("Ada", "Angel", "Bo", "He was rude")
    assert report.game_id == hers.state.record.id
    assert [(said.name, said.text) for said in report.talk] == [("Angel", "Oops"), ("Ada", "Thanks")]


@given(st.text(st.characters(), min_size=1, max_size=40).filter(str.strip))
def test_any_text_becomes_one_printable_row(typed):
    assert reports.parse_report(typed).replace("\u200c", "").replace("\u200d", "").isprintable()


async def test_a_wrong_report_is_refused_and_costs_nothing(ada, bo, filed):
    wrong = {"too-long": ("Bo", "x" * 501), "bad-text": ("Bo", " "), "self-play": ("Ada", "x")}
    for code, (name, text) in (wrong | {"no-such-player": ("Cy", "x")}).items():
        with refused(code):
            await ada.online.report(name, text)
    await ada.online.report("Bo", "x" * 500)
    assert [(one.game_id, one.talk) for one in await filed()] == [(None, ())]


async def test_a_player_has_so_many_a_day(cluster, ada, bo):
    for _ in range(reports.A_DAY):
        await ada.online.report("Bo", "Rude")
    with refused("rate-limited"):
        await ada.online.report("Bo", "Rude")
    await bo.online.report("Ada", "Nags")
    cluster.clock.advance(86_401)
    await ada.online.report("Bo", "Rude")


async def test_new_guests_do_not_renew_an_addresss_share_and_the_list_has_an_end(process, bo, monkeypatch):
    process.live_play.process.reports_by_address.most = 1
    monkeypatch.setattr(reports, "MAX_OPEN", 2)
    for address, reason in ("::1", ""), ("::2", "network"), ("192.0.2.1", ""), ("192.0.2.2", "host"):
        report = (await process.visit(address=address)).online.report("Bo", "Rude")
        if not reason:
            await report
            continue
        with refused("rate-limited") as caught:
            await report
        assert reason in caught.value.message


@on_both_databases
async def test_reports_follow_a_link_and_go_with_either_profile(process, ada, bo, filed):
    cy, di = await process.visit("cy", "Cy"), await process.visit("di", "Di")
    await ada.online.report("Bo", "Rude")
    await bo.online.report("Ada", "Nags")
    await di.online.report("Ada", "Slow")
    await belongings.link(bo.account, await cy.account.link_code())
    assert [(one.by, one.about) for one in await filed()] == [("Ada", "Cy"), ("Cy", "Ada"), ("Di", "Ada")]
    await belongings.delete(cy.account)
    assert [one.by for one in await filed()] == ["Di"]
