"""The notices of a game between people: who has gone or come back, who asks for a takeback, and what was said."""

import time
from collections.abc import Iterator

from dots_tui.games.state import SeatState
from dots_tui.online.talk import Remark
from dots_tui.text.reply import Reply, notice


def absences(state: SeatState, before: SeatState | None) -> Iterator[Reply]:
    if state.record.over:
        return
    for name, away, was_away in zip(state.record.names, _away(state), _away(before), strict=True):
        if away and not was_away:
            claim_at = state.claim_at
            wait = f" You may claim the win in {max(0, round(claim_at - time.time()))} s." if claim_at else ""
            if "ask_for_seat" in state.actions:
                wait = " If that is you, type resume and your code, or sit to ask for the seat."
            yield notice("disconnected", f"{name} is disconnected.{wait}", name=name)
        elif was_away and not away:
            same = before and before.record.player_ids == state.record.player_ids
            yield notice("reconnected", f"{name} {'is back' if same else 'has the seat'}.", name=name)


def takebacks(state: SeatState, before: SeatState | None) -> Iterator[Reply]:
    asker, earlier = state.takeback_by, before.takeback_by if before else None
    if before and earlier and earlier == state.you != asker and not state.record.over:
        lines, had = state.game.lines, before.game.lines
        if lines[: len(had)] == had and state.you not in state.game.movers[len(had) :]:
            yield notice("offer-ended", "Your takeback was declined.")
    if asker and asker != earlier and state.takeback_to_answer:
        name = state.record.names[asker - 1]
        yield notice("takeback", f"{name} asks to take back a turn. Type accept or decline.", name=name)


def said(remark: Remark) -> Reply:
    words = f"{remark.name}{', watching,' * remark.by_spectator} says: {remark.text}"
    return notice("said", words, name=remark.name, text=remark.text, spectator=remark.by_spectator)


def _away(state: SeatState | None) -> list[bool]:
    live = state.record.live if state else None
    return [since is not None for since in live.away_since] if live else [False, False]
