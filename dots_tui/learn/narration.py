"""Best play in words, a line at a time."""

from itertools import groupby

from dots_tui.engine.reasons import reason
from dots_tui.learn.control import what_is_left
from dots_tui.learn.endings import Ending
from dots_tui.learn.wording import YOU, Names, boxes, sentence, verb_for
from dots_tui.notation import line_name


def narration(ending: Ending, names: Names, as_played: bool) -> list[str]:
    """What to say once each line is drawn. Lines that take boxes one after another share a sentence."""
    told: list[str] = []
    steps = zip(ending.positions, ending.play, strict=False)
    for taking, group in groupby(steps, lambda step: step[0].closes(step[1]) > 0):
        run = [*group]
        for game, slot in run:
            name, line = names[game.turn - 1], line_name(game.board, slot)
            if as_played and not told:
                words = f"{name} {verb_for(name, 'draw')} {line}, as in the game"
            elif taking:
                taken = sum(before.closes(each) for before, each in run)
                words = f"{name} {verb_for(name, 'take')} {boxes(taken)}"
            else:
                # After the first line, best play gives boxes away only where every safe line does worse.
                whose = "Your" if name == YOU else f"{name}'s"
                words = f"{whose} {line} {reason(game, slot, certain=bool(told))}"
            told.append(sentence(words))
    return told


def on_arrival(ending: Ending, names: Names) -> list[str]:
    """What to add once the ending is reached."""
    if ending.control is None:
        return []
    opener, holder = names[ending.game.turn - 1], names[ending.control - 1]
    holds = f"{holder} {verb_for(holder, 'control')} {what_is_left(ending)}"
    return [sentence(f"{opener} must open"), sentence(holds)]
