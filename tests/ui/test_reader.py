from hypothesis import given
from hypothesis import strategies as st
from textual import events

from dots_tui.ui.terminal import reader
from dots_tui.ui.terminal.reader import InputReader


def told(messages):
    return [[one.text] if isinstance(one, events.Paste) else one.key for one in messages]


@given(
    st.sampled_from(["", "é b\r", "\x1b[31ma\x1b[0m b\r" * 200, "李" * 12_000]),
    st.integers(1, 300),
    st.booleans(),
)
def test_no_part_of_a_paste_is_a_key_however_it_is_split_or_thinned(text, size, thinned):
    data, keyboard, found = f"\x1b[200~{text}\x1b[201~".encode(), InputReader(), []
    for start in range(0, len(data), size):
        found += keyboard.events(data[start : start + size], 0 if thinned else 9999)
    assert told([*found, *keyboard.events(b"q")]) == [[text], "q"]


def test_the_rest_of_too_long_a_paste_is_dropped():
    data = f"\x1b[200~{'李' * 2 * reader.MAX_PASTE}\x1b[201~q".encode()
    assert told(InputReader().events(data)) == [["李" * reader.MAX_PASTE], "q"]


def test_keys_on_both_sides_of_a_paste_count():
    assert told(InputReader().events(b"a\x1b[200~b\x1b[201~c")) == ["a", ["b"], "c"]


def test_a_paste_that_never_ends_is_given_up(monkeypatch):
    keyboard = InputReader()
    assert keyboard.events(b"\x1b[200~abc") == []
    monkeypatch.setattr(reader, "PASTE_SILENCE_SECONDS", -1)
    assert told(keyboard.events(b"q")) == ["q"]
