import unicodedata
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from dots_tui.accounts.identity import sign_in_locally
from dots_tui.accounts.names import clean_name, name_keys, tidy_name
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from tests.support.play import refused, win_match

GOOD = [
    "José",
    "李雷",
    "[/]",
    "[b",
    "[@click=app.quit]x",
    "'; --",
    "Ada L.",
    "محمد",
    "प्रिया",
    "علی\u200cرضا",
    "x" * 20,
    "🎲",
]


@pytest.mark.parametrize("name", GOOD)
def test_a_name_is_kept_as_typed(name):
    assert clean_name(name) == name


def test_spaces_and_accents_are_tidied():
    assert clean_name("\ufeff Jose\u0301 \t\u00a0Luis\r\n") == "José Luis"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("\u202eecilA", "direction"),
        ("\x1b[31mred", "control"),
        ("a\x00b", "control"),
        ("a\nb", "control"),
        ("a\x9bb", "control"),
        ("a\u200bb", "invisible"),
        ("\u3164", "invisible"),
        ("a\ud800", "control"),
        ("a\u200db", "cannot be shown"),
        ("x" * 500, "at most 20"),
        ("李" * 11, "at most 20"),
        ("a" + "\u0301" * 100, "at most 20"),
        ("YOU", "confusing"),
        ("  ", "visible"),
        ("\u0301a", "visible"),
    ],
)
def test_a_bad_name_is_refused_with_the_reason(name, reason):
    with refused("bad-name") as caught:
        clean_name(name)
    assert reason in caught.value.message


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Alice", "ALICE"),
        ("Alice", "\u0410lice"),
        ("alice", "\u0410LICE"),
        ("Alice", "AIice"),
        ("Alice", "Ａｌｉｃｅ"),
        ("Bob", "\u0412\u043eb"),
        ("bob", "B0B"),
        ("Straße", "STRASSE"),
        ("Иван", "иван"),
        ("Tim", "TIM"),
        ("力", "カ"),
        ("口", "ロ"),
        ("工二", "エニ"),
        ("Alice", "Ali\u03f2e"),
        ("Håkan", "H\u0227kan"),
    ],
)
def test_these_are_one_name(first, second):
    assert name_keys(first) & name_keys(second)


@pytest.mark.parametrize(
    ("first", "second"), [("José", "Jose"), ("Ali", "All"), ("李雷", "李蕾"), ("bot1", "bot2")]
)
def test_these_are_two_names(first, second):
    assert not name_keys(first) & name_keys(second)


@given(st.text(max_size=12))
def test_an_accepted_name_is_printable_narrow_and_stable(typed):
    try:
        name = clean_name(typed)
    except Refused:
        return
    assert 0 < cell_len(name) <= 20 and clean_name(name) == name
    assert name.replace("\u200c", "").replace("\u200d", "").isprintable()


@pytest.mark.parametrize(
    "name",
    [
        "Y0u",
        "ｙｏｕ",
        "(deIeted)",
        "AI",
        "Expert",
        "Club",
        "veteran",
        "admin",
        "ADM1N",
        "adrnin",
        "\u0415xpert",
        "\u03f2omputer",
    ],
)
def test_a_reserved_name_cannot_be_taken_but_can_be_looked_up(name):
    with refused("bad-name"):
        clean_name(name)
    assert tidy_name(name) == name


def test_a_long_name_is_refused_before_it_is_normalised():
    with mock.patch.object(unicodedata, "normalize") as normalize, refused("bad-name"):
        clean_name("a" + "\u0301" * 50_000 + "\u0316" * 50_000)
    assert not normalize.called


async def test_a_name_stored_under_a_narrower_key_is_guarded_once_keys_are_refreshed(
    connect, database, database_url
):
    await database.write(lambda tx: [Players(tx).add("カ", ["カ"]), Players(tx).refresh_name_keys()])
    with refused("name-taken"):
        await (await connect()).account.rename("力")


@pytest.mark.parametrize("name", ["Club", "Veteran"])
async def test_whoever_had_a_name_before_it_was_reserved_keeps_it(database, connect, engine, name):
    holder = await database.write(lambda tx: Players(tx).add(name, name_keys(name)))
    assert (await database.write(lambda tx: sign_in_locally(tx, name))).id == holder.id
    seat = await (await connect(local=True)).streak()
    await win_match(seat, engine)
    assert (await seat.save(name)).name == name
