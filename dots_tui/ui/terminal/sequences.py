"""Cuts a terminal's text into single characters and whole escape sequences, understood or not."""

import re

ESC = "\x1b"
LONGEST_SEQUENCE = 64

# xterm.js has been known to report the mouse at NaN;NaN.
_STARTS = r"\[<[^Mm\x00-\x1f]*+|\[\[|\[(?>[ -?]|NaN)*+|O[\d;]*+|[()*+#%]"
_STRING = r"[]P^_X][^\x03\x07\x1b]*+"
_PIECE = re.compile(
    rf"""(?P<whole>\x1b(?:\[\d++\$|(?>{_STARTS})[0-~]|{_STRING}(?:\x07|\x1b\\)))
    |(?P<unfinished>\x1b(?:{_STARTS}|{_STRING}\x1b?)?\Z)
    |(?P<broken>\x1b(?:{_STARTS}|{_STRING}))
    |(?P<alt>\x1b[q\x7f])
    |.""",
    re.VERBOSE | re.DOTALL,
)
_MOUSE_REPORT = re.compile(r"\x1b\[<\d+;\d+;\d+[Mm]")


class Splitter:
    def __init__(self) -> None:
        self.held = ""
        """The start of a sequence, or a lone Esc: only time tells which."""
        self._given_up = ""

    def feed(self, text: str) -> list[str]:
        if _MOUSE_REPORT.match(self._given_up + text):  # It was only held up on the way.
            text = self._given_up + text
        text, self.held, self._given_up, pieces = self.held + text, "", "", []
        for piece in _PIECE.finditer(text):
            if piece.lastgroup == "unfinished":
                held = piece[0]
                self.held = held if len(held) <= LONGEST_SEQUENCE else held[:LONGEST_SEQUENCE] + held[-1]
            elif piece.lastgroup != "broken" and len(piece[0]) <= LONGEST_SEQUENCE:
                pieces.append(piece[0])
        return pieces

    def give_up(self) -> list[str]:
        """What was held, if it can have been typed."""
        held, self.held, self._given_up = self.held, "", self.held
        return list(held) if len(held) <= 2 and held != f"{ESC}[" else []
