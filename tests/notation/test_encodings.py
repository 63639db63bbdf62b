import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_server.admin.roster.sheet import decoded
from dots_tui.notation.encodings import text_of

TEXT = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff"))


@given(TEXT, TEXT, st.sampled_from(["", "\r\n", "\x1a", "\0", "\0" * 8]))
def test_utf_8_is_never_taken_for_anything_else(red, blue, end):
    text = f"Red: {red}\nBlue: {blue}\n3x3 b1 c2{end}"
    assert text_of(text.encode()) == text


@given(TEXT, st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]))
def test_a_byte_order_mark_is_believed(text, encoding):
    assert text_of(text.encode(encoding)) == text


def test_a_game_file_and_a_class_list_agree_on_a_name():
    game = "Red: Wałęsa\nBlue: Hard\n3x3 f1 b7 a6 e2 g4 f7 d1 f5 a2 d5 c4 d7 b3 a4 b5 c6 e6 g6 b1 c2"
    assert text_of(game.encode("cp1250")) == game
    assert decoded("Wałęsa".encode("cp1250"), None) == ("Wałęsa", "windows-1250")


@pytest.mark.parametrize("name", ["先手", "李雷", "王小明", "北京理工大学"])
def test_a_whole_game_does_not_outweigh_a_short_name(name):
    pieces = [{"piece": f"r({column}{row},{way})"} for column in "abcde" for row in "123456" for way in "hv"]
    text = json.dumps({"R": name, "B": "Hard", "game": pieces}, ensure_ascii=False)
    assert text_of(text.encode("gbk")) == text


@pytest.mark.parametrize("name", ["Irène", "Begoña", "Ève", "Ibáñez", "Åsa"])
def test_a_name_that_two_code_pages_can_read_is_taken_as_western(name):
    text = f"Red: {name}\nBlue: Hard\n3x3 b1 c2"
    assert text_of(text.encode("cp1252")) == text
