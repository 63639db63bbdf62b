"""A Classic game that Undo reopened has several endings, each under its own ID. Only the latest counts."""

from dataclasses import replace
from itertools import takewhile

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.solo.queries import Endings
from dots_tui.storage.transaction import Transaction


def end_again(tx: Transaction, player_id: int, old: GameRecord, new: GameRecord) -> None:
    """Stores the last line. The first ending, and any that was shared, can still be opened by its ID."""
    games, endings = Games(tx), Endings(tx)
    earlier = games.several(endings.ids(player_id, new.reopens))
    same = next((one for one in earlier if (one.game, one.level) == (new.game, new.level)), None)
    if same:
        games.replace(same, replace(same, revision=new.revision, opponent=new.opponent, levels=new.levels))
        games.make_current(same)
        games.delete(old.id)
        endings.set_superseded(same.id, False)
    else:
        games.replace(old, new)
    latest = same or new
    for other in earlier:
        if other is not latest:
            endings.hand_on(other.id, latest.id, _lines_alike(other, latest))
            if other.shared or other.id == new.reopens:
                endings.set_superseded(other.id, True)
            else:
                games.delete(other.id)


def _lines_alike(one: GameRecord, other: GameRecord) -> int:
    pairs = zip(one.game.lines, other.game.lines, strict=True)
    return len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
