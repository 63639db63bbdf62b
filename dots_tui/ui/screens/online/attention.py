"""What waits for the player, in a few words for the title of their window or tab."""

from collections.abc import Iterable

from dots_tui.notation.words import counted
from dots_tui.online.records import Inbox
from dots_tui.online.wording import heading
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.text import printable


def attention(inbox: Inbox, screens: Iterable[object]) -> str:
    """Empty if nothing does. During a live game, nothing else counts."""
    if inbox.playing:
        states = (page.seat.state for page in screens if isinstance(page, GameScreen))
        state = next((one for one in states if one.you and one.record.id == inbox.game_id), None)
        if state is None:
            return "Your game is on"
        if state.your_turn:
            return "Your turn"
        return "" if state.you in state.game.movers else "Your game has begun"
    for offer in inbox.challenges:
        if not (offer.terms.correspondence and inbox.turns):
            return f"{heading(offer)} from {printable(offer.name)}"
    return f"Your turn in {counted(len(inbox.turns), 'game')}" * bool(inbox.turns)
