"""What the app and text mode both say of a solo game that has ended."""

from dots_tui.engine.levels import stage_of
from dots_tui.games.records import GameRecord


def run_ended(record: GameRecord) -> str:
    level = stage_of(record.match).name
    if record.lost_streak:
        return f"A streak of {record.lost_streak} ended against the {level} AI."
    return f"The first match went to the {level} AI."


def counts_against(record: GameRecord) -> str:
    """Nothing, unless that is not the level that is set."""
    changed = record.over and record.level != record.opponent
    return f"{record.level.capitalize()} played in it, so it counts as {record.level.capitalize()}." * changed
