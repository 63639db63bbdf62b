"""What terminals send, and what they can show."""

import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events
from textual.color import Color, rgb_to_lab

from dots_tui.destination import Destination
from dots_tui.rules import Board
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.terminal.abilities import Abilities
from dots_tui.ui.terminal.reader import InputReader
from dots_tui.ui.text import content
from tests.support.play import win_match
from tests.ui.driving import playing, typed

FRIENDS = Destination("classic", Board(3, 3), "friend")
NOT_UNDERSTOOD = [
    "\x1b[<32;NaN;NaNM",
    "\x1b[32;NaN;NaNM",
    "\x1b[<0;undefined;5m",
    "\x1b[113~",
    "\x1b[?1;2c",
    "\x1b[>0;276;0c",
    "\x1b[12;5R",
    "\x1b[1 q",
    "\x1b[?1u",
    f"\x1b[{'1;' * 200}n",
    "\x1b]11;rgb:1414/1616/1c1c\x07",
    f"\x1b]52;c;{'n' * 500}\x1b\\",
    "\x1bP>|XTerm(390)\x1b\\",
    "\x1b_Gi=1;OK\x1b\\",
    "\x1b(B",
    "\x1bOz",
    "\x1b[57441;2u",  # A bare Shift, in the kitty protocol.
    "\x1b[57358u",  # Caps Lock.
]


def keys(*reads):
    reader = InputReader()
    return [event.key for data in reads for event in reader.events(data.encode())]


@given(
    st.sampled_from([one for one in NOT_UNDERSTOOD if ";NaN;NaNM" not in one or "<" in one]),
    st.integers(1, 40),
)
def test_a_sequence_that_is_not_understood_is_dropped_whole_however_it_is_split(sequence, size):
    text = f"a{sequence}b"
    assert keys(*(text[at : at + size] for at in range(0, len(text), size))) == ["a", "b"]


async def test_no_such_sequence_disturbs_a_result_card_or_a_notice(services, engine):
    async with playing(services, Destination("streak")) as user:
        await win_match(user.page.seat, engine)
        user.app.notify("A notice")
        await user.sees("A notice")
        await user.sees("Save score")
        await user.burst(typed("".join(NOT_UNDERSTOOD)))
        assert user.shows("Save score") and user.shows("A notice")


@pytest.mark.parametrize(
    ("reads", "meant"),
    [
        (["\n", "\r\n", "\r", "\n", "\r\0", "\r\r"], ["enter"] * 6),
        (["\x1b[A\x1bOB\x1b[1;5C\x1b[5~\x1b[Z"], ["up", "down", "ctrl+right", "pageup", "shift+tab"]),
        (["\x1b\x1b[A", "\x1bl", "\x1bq"], ["escape", "up", "escape", "l", "escape"]),
        (["\x1b[1089;5u", "\x1b[1089::99;5u", "\x1b[968::99;5u", "\x1b[99;69u"], ["ctrl+c"] * 4),
        (["\x1b]never ends\x03"], ["ctrl+c"]),
    ],
)
def test_other_spellings_of_keys(reads, meant):
    assert keys(*reads) == meant


@pytest.mark.parametrize(
    ("held", "meant"), [("\x1b", ["escape"]), ("\x1bP", ["escape", "P"]), ("\x1b[<0;5", [])]
)
def test_silence_settles_what_was_held(held, meant):
    reader = InputReader()
    assert reader.events(held.encode()) == [] and reader.patience
    assert [event.key for event in reader.silence()] == meant and reader.patience is None


def test_only_the_latest_movement_counts_and_it_crowds_out_no_key():
    moves = "".join(f"\x1b[<35;{x};1M" for x in range(1, 200))
    key, move = InputReader().events(f"{moves}a{moves}".encode(), most=1)
    assert (key.key, type(move), move.x) == ("a", events.MouseMove, 198)


def test_clicks_in_pixels_still_land_after_a_paste():
    reader = InputReader(size_reports=True)
    *_, click = reader.events(b"\x1b[48;24;80;480;800t\x1b[200~x\x1b[201~\x1b[<0;105;45M")
    assert (click.x, click.y) == (10, 2)


async def test_capitals_act_as_small_letters_outside_text_fields(services):
    async with playing(services, FRIENDS) as user:
        await user.burst(typed("L\r:B1\n"))
        assert len(user.page.state.game.lines) == 2 and user.cell("e4").data == "┃"
        await user.burst(typed("\x1bTNAda\r"))
        assert services.account.profile.name == "Ada"


@pytest.mark.parametrize(("opens", "sent"), [("o", "\x1bl"), ("?", "\x1bq")])
async def test_esc_with_a_key_on_its_heels_closes_what_is_open(services, opens, sent):
    async with playing(services, FRIENDS) as user:
        await user.press(opens)
        await user.burst(typed(sent))
        assert user.app.return_code is None and len(user.app.screen_stack) == 2


@pytest.mark.parametrize(
    ("term", "environment", "abilities"),
    [
        ("xterm-256color", {"LANG": "en_US.UTF-8"}, Abilities("256")),
        ("xterm", {"LANG": "C"}, Abilities("16")),
        ("xterm", {"LANG": "de_DE.utf8@euro"}, Abilities("16")),
        ("xterm", {"LANG": "en_US.UTF-8", "LC_ALL": "en_US.ISO-8859-1"}, Abilities("16", unicode=False)),
        ("xterm", {"LC_CTYPE": "ru_RU.KOI8-R"}, Abilities("16", unicode=False)),
        ("screen", {"COLORTERM": "truecolor"}, Abilities("256")),
        ("xterm-256color", {"COLORTERM": "truecolor", "STY": "1.pts-0"}, Abilities("256")),
        ("tmux-256color", {"COLORTERM": "truecolor"}, Abilities("truecolor")),
    ],
)
def test_what_a_terminal_can_show(term, environment, abilities):
    assert Abilities.of(term, environment) == abilities


async def test_a_terminal_without_unicode_gets_only_ascii(services):
    await services.account.rename("José")
    async with playing(services, FRIENDS, unicode=False) as user:
        await user.press("enter", "o")
        assert user.shows("Options") and "".join(user.terminal.written).isascii()


@pytest.mark.parametrize("name", PALETTES)
def test_tones_that_must_differ_do_so_in_256_colours(name):
    picks = PALETTES[name].extended
    grounds = [tone for tone in picks if tone.endswith(("-tint", "-fill")) and tone != "on-fill"]
    for tones in (
        [*set(grounds) - {"green-tint", "purple-tint"}, "background", "cursor", "panel"],
        [
            *set(grounds) - {"success-tint", "violet-tint"},
            "background",
            "cursor",
            "panel",
        ],  # Among three or four.
        ["background", "faint", "red", "blue", "success"],
    ):
        assert len({picks[tone] for tone in tones}) == len(tones)


# Machado, Oliveira and Fernandes (2009), at full severity, in linear RGB.
_DICHROMATS = {
    "protan": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deutan": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritan": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}


def _least_difference(palette, matrix):
    def seen(tone):
        linear = [(part / 255) ** 2.2 for part in palette.colours[tone].rgb]
        mixed = (min(1, max(0, sum(a * b for a, b in zip(row, linear, strict=True)))) for row in matrix)
        return rgb_to_lab(Color(*(round(255 * part ** (1 / 2.2)) for part in mixed)))

    pairs = combinations(map(seen, ("red", "blue", "cursor", "success")), 2)
    return min(sum((a - b) ** 2 for a, b in zip(*pair, strict=True)) ** 0.5 for pair in pairs)


@pytest.mark.parametrize("kind", _DICHROMATS)
def test_the_colour_blind_theme_keeps_players_cursor_and_hint_further_apart(kind):
    special, usual = (
        _least_difference(PALETTES[name], _DICHROMATS[kind]) for name in ("colour-blind", "dark")
    )
    assert special > max(usual, 20)


@given(st.text())
def test_no_text_can_carry_a_control_or_direction_character(text):
    assert not re.search("[\x00-\x09\x0b-\x1f\x9b\u202e]", content(text + "\u202e\x1b\x9b").plain)
