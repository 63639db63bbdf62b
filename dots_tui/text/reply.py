"""One reply, in both of text mode's forms."""

import json
from typing import Any


class Reply:
    def __init__(self, kind: str, words: str, /, **fields: Any) -> None:
        self.words = words
        self.optional = kind == "notice" and fields["code"] != "offer-ended"
        """Whether a player can do without it. One who waits for a game must hear that none will come."""
        self.fields: dict[str, Any] = {"type": kind, **fields}

    def render(self, as_json: bool) -> str:
        return (json.dumps(self.fields, separators=(",", ":")) if as_json else self.words) + "\n"


def notice(code: str, message: str, **fields: Any) -> Reply:
    """A reply that no command asked for."""
    return Reply("notice", message, code=code, message=message, **fields)


def error(code: str, message: str) -> Reply:
    return Reply("error", message, code=code, message=message)


def done(message: str) -> Reply:
    return Reply("ok", message, message=message)
