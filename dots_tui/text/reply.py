"""One reply, in both of text mode's forms."""

import json
from typing import Any


class Reply:
    def __init__(self, kind: str, words: str, /, **fields: Any) -> None:
        self.words = words
        self.fields = {"type": kind, **fields}

    def render(self, as_json: bool) -> str:
        return (json.dumps(self.fields, separators=(",", ":")) if as_json else self.words) + "\n"


def notice(code: str, message: str, **fields: Any) -> Reply:
    """News that no command asked for."""
    return Reply("notice", message, code=code, message=message, **fields)


def done(message: str) -> Reply:
    return Reply("ok", message, message=message)
