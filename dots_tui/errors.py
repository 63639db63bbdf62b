"""The errors that a player is meant to read."""


class Refused(Exception):
    """A request that changed nothing. `code` is stable and documented; `message` is one plain sentence or two."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class NotNow(Refused):
    """The same request may be allowed later in the game."""


class Unavailable(Refused):
    """The request was fine, but the database or the engine could not serve it. Trying again may work."""


def quoted(text: str, limit: int = 24) -> str:
    """Someone's input, made short and harmless enough to repeat in a message."""
    shown = "".join(character if character.isprintable() else "?" for character in text[:limit])
    return f"'{shown}...'" if len(text) > limit else f"'{shown}'"
