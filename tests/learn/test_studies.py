"""Studies are saved as they are worked on, and nothing that was drawn or written is lost."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui import belongings
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.learn.studies import queries
from dots_tui.learn.studies.board import OpenStudy
from dots_tui.learn.studies.library import Library
from dots_tui.learn.studies.records import merged
from dots_tui.learn.variations import Variations
from dots_tui.notation import parse_line
from dots_tui.notation.comments import MAX_COMMENTS_LENGTH
from dots_tui.notation.gamefile import parse
from dots_tui.rules import Board, Game
from tests.support.databases import on_both_databases
from tests.support.waiting import until


async def added(services, text):
    return (await Library(services).add(parse(text))).id


async def stored(services):
    """Each study as a file, the last saved first."""
    records = await Library(services).studies()
    return [(await OpenStudy.load(services, record.id)).as_file.strip() for record in records]


def draw(study, names, comment=None):
    study.variations.go(())
    for name in names.split():
        study.variations.play(parse_line(study.variations.root.game.board, name))
    if comment is not None:
        study.variations.comment(comment)


@on_both_databases
async def test_a_study_is_reopened_where_it_was_left_whatever_its_comments(services, database_url):
    study, comment = OpenStudy(services, parse("Red: Ada\nBlue: Bo\n3x3 b1 d1")), "} \0\x1b[2J\n# Red: {"
    draw(study, "b1 f1", comment)
    await study.save()
    await study.rename("  Corner\x1b\nplay ")
    (record,) = await Library(services).studies()
    again = await OpenStudy.load(services, record.id)
    assert (record.title, record.line_count, again.variations.here.comment) == ("Corner play", 3, comment)
    assert again.as_file == (
        "Title: Corner play\nRed: Ada\nBlue: Bo\n3x3 b1 d1 (f1 {&#125; &#0;&#27;[2J\n# Red: &#123;})\n"
    )
    assert (await OpenStudy.load(services, await added(services, again.as_file))).as_file == again.as_file


@on_both_databases
async def test_two_windows_keep_each_others_work(connect, database_url):
    services = await connect("ada")
    study_id = await added(services, "3x3 b1 d1 f1 (a2) (c2)")
    one, other = [await OpenStudy.load(await connect("ada"), study_id) for _ in range(2)]
    draw(one, "b1", "mine")
    for names in "b1 d1 a2", "b1 d1 c2":
        draw(one, names)
        one.variations.delete()
    draw(other, "b1", "theirs")
    draw(other, "b1 d1 a2 e2")
    await one.save()
    await other.save()
    await one.catch_up()
    assert {one.as_file.strip(), other.as_file.strip(), *await stored(services)} == {
        "3x3 b1 {mine\ntheirs} d1 f1 (a2 e2)"
    }
    draw(one, "g2")
    draw(other, "g4")
    await asyncio.gather(one.save(), other.save())
    (both,) = await stored(services)
    assert "(g2)" in both and "(g4)" in both


EDITS = st.lists(st.tuples(st.lists(st.integers(0, 3), unique=True), st.sampled_from(["", "a", "b", None])))


def edited(branches, edits):
    tree = Variations(Game.of(Board(1, 1)), branches=branches)
    for path, comment in edits:
        tree.go(())
        for slot in path:
            tree.play(slot)
        tree.delete() if comment is None else tree.comment(comment)
    return tree.branches


@given(EDITS, EDITS, EDITS)
def test_joining_keeps_whatever_either_side_added(first, second, third):
    base = edited({}, first)
    mine, theirs = edited(base, second), edited(base, third)
    both = edited(merged(base, mine, theirs), [])
    for side in mine, theirs:
        assert all(text in both[path] for path, text in side.items() if base.get(path) != text)
    assert merged(base, mine, base) == mine and merged(base, base, theirs) == theirs


async def test_work_that_cannot_join_its_study_becomes_another(services):
    study_id = await added(services, "3x3 b1 d1")
    one, other, late = [await OpenStudy.load(services, study_id) for _ in range(3)]
    half = "x" * (MAX_COMMENTS_LENGTH // 2 + 1)
    for study, names in (one, "b1"), (other, "b1 d1"):
        draw(study, names, half)
        await study.save()
    assert [text.count(half) for text in await stored(services)] == [1, 1]
    with pytest.raises(Refused, match="50,000 characters"):
        draw(one, "b1 d1", half)
    await Library(services).delete(study_id)
    draw(late, "f1")
    await late.save()
    assert (await stored(services))[0] == "3x3 b1 (f1) d1"


async def test_a_save_goes_through_when_its_window_closes(services):
    study = OpenStudy(services, parse("3x3 b1"))
    saving = asyncio.create_task(study.save())
    await asyncio.sleep(0)
    saving.cancel()
    await until(lambda: study.record)
    assert await stored(services) == ["3x3 b1"]


async def test_only_a_shared_study_is_seen_and_a_reader_changes_only_a_copy(connect, database):
    ada, bo = await connect("ada"), await connect("bo")
    study_id = await added(ada, "3x3 b1")

    async def hidden():
        with pytest.raises(Refused, match="no study"):
            await OpenStudy.load(bo, study_id)

    await hidden()
    await Library(ada).share(study_id, True)
    theirs = Library(bo)
    for deed in theirs.delete(study_id), theirs.rename(study_id, "Mine"), theirs.share(study_id, False):
        with pytest.raises(Refused, match="You have no study"):
            await deed
    draw(copy := await OpenStudy.load(bo, study_id), "d1")
    await copy.save()
    assert (await stored(ada), await stored(bo), copy.record.shared) == (["3x3 b1"], ["3x3 b1 (d1)"], False)
    await Library(ada).share(study_id, False)
    await hidden()
    await Library(ada).share(study_id, True)
    await database.write(lambda tx: Players(tx).set_banned(ada.profile.id, True))
    await hidden()


async def test_studies_follow_a_linked_profile_within_the_limit_and_go_with_it(
    connect, database, monkeypatch
):
    monkeypatch.setattr(queries, "MAX_STUDIES", 2)
    ada, laptop = await connect("a"), await connect("b")
    *_, spare = [
        await added(who, f"3x3 {name}") for who, name in [(ada, "b1"), (laptop, "d1"), (laptop, "f1")]
    ]
    code = await ada.account.link_code()
    for refused in added(laptop, "3x3"), belongings.link(laptop.account, code):
        with pytest.raises(Refused, match="2 studies"):
            await refused
    await Library(laptop).delete(spare)
    await belongings.link(laptop.account, code)
    assert await stored(ada) == ["3x3 d1", "3x3 b1"]
    await belongings.delete(ada.account)
    assert await database.read(lambda tx: queries.StoredStudies(tx).count(ada.profile.id)) == 0
