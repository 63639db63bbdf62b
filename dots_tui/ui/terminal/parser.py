"""What one escape sequence or character means. It leans on Textual's private API."""

import re

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._keyboard_protocol import FUNCTIONAL_KEYS, MODIFIER_FUNCTIONAL_KEYS
from textual._parser import Parser
from textual._xterm_parser import XTermParser
from textual.message import Message

_KITTY_KEY = re.compile(r"\x1b\[(\d+)(?::\d*(?::(\d+))?)?(;[\d:;]*)?u")
_FUNCTION_KEY = re.compile(r"\x1b\[(\d*)(?:;\d+)?([~A-Z])")
_REPORT = re.compile(r"\x1b\[(\?\d+;\d\$y|48;[\d:;]+t)")
_LATIN_KEYS = {"ctrl+с": "ctrl+c", "ctrl+й": "ctrl+q", "ctrl+д": "ctrl+l"}


class SequenceParser(XTermParser):
    """Textual's knowledge of single sequences, without its habit of typing out those that it does not know."""

    # The cache's keys hold the parser, and its values hold the app.
    _parse_extended_key = XTermParser._parse_extended_key.__wrapped__  # type: ignore[assignment]

    def __init__(self, size_reports: bool) -> None:
        super().__init__()
        self._size_reports = size_reports

    def read(self, sequence: str) -> list[Message]:
        try:
            if sequence.startswith("\x1b[<"):
                return list(filter(None, [self.parse_mouse_code(sequence)]))
            if _REPORT.fullmatch(sequence):
                Parser.__init__(self)  # The last report may have been left half read.
                return list(self.feed(sequence)) if self._size_reports else []
            return [*self._keys(sequence)]
        except (ValueError, ArithmeticError):  # Impossible numbers.
            return []

    def _keys(self, sequence: str) -> list[events.Key]:
        if kitty := _KITTY_KEY.fullmatch(sequence):
            # The second number is the key's place on a US keyboard, whatever the layout.
            sequence = f"\x1b[{kitty[2] or kitty[1]}{kitty[3] or ''}u"
        elif len(sequence) > 1 and sequence not in ANSI_SEQUENCES_KEYS:
            named = _FUNCTION_KEY.fullmatch(sequence)
            if not named or f"{named[1] or 1}{named[2]}" not in FUNCTIONAL_KEYS:
                return []
        return [
            events.Key(_LATIN_KEYS[key.key], None) if key.key in _LATIN_KEYS else key
            for key in self._sequence_to_key_events(sequence)
            if key.key != "<ignore>" and key.key not in MODIFIER_FUNCTIONAL_KEYS and "_lock" not in key.key
        ]
