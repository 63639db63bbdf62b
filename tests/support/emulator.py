"""pyte, remembering its answers. Left to itself, it takes a quarter of the time of a screen's test."""

import re
from functools import lru_cache

import pyte
from pyte.screens import wcwidth

_STYLE_OR_MOVE = re.compile(r"\x1b\[([0-9;]*)([mH])")
_scratch = pyte.Screen(1, 1)


@lru_cache(4096)
def _numbers(parameters):
    return [int(number or 0) for number in parameters.split(";")]


@lru_cache(4096)
def _restyled(style, parameters):
    _scratch.cursor.attrs = style
    _scratch.select_graphic_rendition(*_numbers(parameters))
    return _scratch.cursor.attrs


@lru_cache(8192)
def _cells(style, text):
    """None unless each character takes one cell."""
    cells = {letter: style._replace(data=letter) for letter in set(text)}
    return [cells[letter] for letter in text] if all(wcwidth(letter) == 1 for letter in cells) else None


class Emulator(pyte.Screen):
    def __init__(self, columns, lines):
        super().__init__(columns, lines)
        self._stream = pyte.Stream(self)

    def feed(self, output):
        first, *rest = _STYLE_OR_MOVE.split(output)
        self._stream.feed(first)
        for parameters, kind, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if kind == "m":
                self.cursor.attrs = _restyled(self.cursor.attrs, parameters)
            else:
                self.cursor_position(*_numbers(parameters))
            if text:
                self._stream.feed(text)

    def draw(self, data):
        cursor = self.cursor
        cells = _cells(cursor.attrs, data)
        if cells is None or cursor.x + len(cells) > self.columns or pyte.modes.IRM in self.mode:
            return super().draw(data)
        self.buffer[cursor.y].update(enumerate(cells, cursor.x))
        cursor.x += len(cells)
        return self.dirty.add(cursor.y)
