"""What may be said at a game, and who hears it."""

import unicodedata
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from dots_tui.accounts.profile import Profile
from dots_tui.errors import Refused

Chat = Literal["off", "phrases", "free"]

PHRASES = ("Hello", "Good luck", "Have fun", "Nice move", "Oops", "Thanks", "Well played", "Good game")
MAX_CHARACTERS = 100
MAX_MARKS = 4
"""On one letter. No script needs more, and a pile of them spills over the rows above."""

_SHORT = {"hi": "Hello", "gl": "Good luck", "hf": "Have fun", "wp": "Well played", "gg": "Good game"}
_SPELLINGS = {phrase.lower().replace(" ", ""): phrase for phrase in PHRASES} | _SHORT
_STEERING = ("Cc", "Cf", "Cs", "Zl", "Zp")
JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need them.


@dataclass(frozen=True)
class Remark:
    id: int
    """A later remark has a higher one."""
    player_id: int
    name: str
    text: str
    by_spectator: bool


@dataclass(frozen=True)
class Company:
    remarks: tuple[Remark, ...] = ()
    watching: int = 0
    """People, however many connections each has."""
    player_ids: frozenset[int] = frozenset()

    def heard_by(self, listener: Profile, chat: Chat, blocked: frozenset[int]) -> "Company":
        """Spectators' words never reach a player, nor what the host has stopped allowing anyone."""
        playing = listener.id in self.player_ids
        remarks = (
            remark
            for remark in self.remarks
            if not (playing and remark.by_spectator)
            and (chat == "free" or (chat == "phrases" and remark.text in PHRASES))
            and remark.player_id not in blocked
            and (listener.settings.talk or remark.player_id == listener.id)
        )
        return replace(self, remarks=tuple(remarks))


def check_chat(chat: Chat) -> None:
    if chat == "off":
        raise Refused("chat-off", "Talk is turned off on this server.")


def parse_remark(typed: str, chat: Chat) -> str:
    """As others will see it; or a refusal with the reason."""
    check_chat(chat)
    if len(typed) > MAX_CHARACTERS:
        raise Refused("too-long", f"Say it in at most {MAX_CHARACTERS} characters.")
    if chat == "free":
        return _free_text(typed)
    if phrase := _SPELLINGS.get("".join(typed.casefold().split()).strip("\"'.!")):
        return phrase
    raise Refused("not-a-phrase", f"This server allows only these phrases: {', '.join(PHRASES)}.")


def _free_text(typed: str) -> str:
    text = " ".join(typed.split())
    if any(unicodedata.category(c) in _STEERING and c not in JOINERS for c in text):
        raise Refused("bad-text", "A remark cannot hold control, direction or invisible characters.")
    if not text or _is_mark(text[0]):
        raise Refused("bad-text", "A remark must begin with a visible character.")
    if any(marks and len([*run]) > MAX_MARKS for marks, run in groupby(text, _is_mark)):
        raise Refused("bad-text", f"A letter can carry at most {MAX_MARKS} marks.")
    return text


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Me") or character in JOINERS
