"""What the app and text mode both say of a solo game."""

from dots_tui.engine.levels import stage_of
from dots_tui.games.records import GameRecord
from dots_tui.notation.words import counted, listed


def streak_title(record: GameRecord) -> str:
    if record.lost_streak is None:
        return f"Streak {record.streak}"
    return f"Streak {record.lost_streak} ended" if record.lost_streak else "No wins"


def run_ended(record: GameRecord) -> str:
    level = stage_of(record.match).name
    if record.lost_streak:
        return f"A streak of {record.lost_streak} ended against the {level} AI."
    return f"The first match went to the {level} AI."


def leaders(record: GameRecord) -> str:
    return listed([name for name, place in zip(record.names, record.game.places, strict=True) if place == 1])


def who_sees(record: GameRecord) -> str:
    return f"Anyone can see game {record.id}." if record.public else f"Game {record.id} is yours alone."


def counts_against(record: GameRecord) -> str:
    """Nothing, unless that is not the level that is set."""
    changed = record.over and record.level != record.opponent
    return f"This game counts against {record.level.capitalize()}." * changed


def streak_to_share(streak: int, way_there: str) -> str:
    return f"My streak at Dots and Boxes: {counted(streak, 'win')} in a row. Can you beat it? {way_there}".strip()
