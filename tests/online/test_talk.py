import pytest

from dots_tui.online.talk import MAX_CHARACTERS, PHRASES, parse_remark
from tests.support.play import refused


@pytest.mark.parametrize("typed", ["Good game", "  GOOD   game! ", "goodgame", "gg", '"Good game."'])
def test_a_phrase_can_be_spelt_loosely(typed):
    assert parse_remark(typed, "phrases") == "Good game"


def test_a_refusal_lists_the_phrases():
    with refused("not-a-phrase") as caught:
        parse_remark("Good game, loser", "phrases")
    assert all(phrase in caught.value.message for phrase in PHRASES)
    with refused("chat-off"):
        parse_remark("Good game", "off")


@pytest.mark.parametrize(
    "text", ["[b]hi[/]", "Việt", "क्षि", "می\u200cخواهم", "❤️\u200d🔥", "x" * MAX_CHARACTERS]
)
def test_free_text_is_kept_as_typed(text):
    assert parse_remark(text, "free") == text


def test_free_text_is_one_row():
    assert parse_remark(" one\r\ntwo\u2028\tthree ", "free") == "one two three"


@pytest.mark.parametrize(
    "text", ["\x1b[2J", "a\x07", "a\x9b", "a\u202eb", "\ud800", "a" + "\u0301\u200d" * 3, "\u0301a", " "]
)
def test_free_text_cannot_steer_a_terminal(text):
    with refused("bad-text"):
        parse_remark(text, "free")


def test_free_text_is_short():
    with refused("too-long"):
        parse_remark("x" * (MAX_CHARACTERS + 1), "free")
