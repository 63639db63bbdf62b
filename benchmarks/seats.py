"""Easy, Medium and Hard among three and four: how often each finds the smallest gift, and what that wins it."""

import argparse
from itertools import combinations
from random import Random

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.levels import simple_line
from dots_tui.games.records import SEAT_LEVELS
from dots_tui.rules import Board, Game, Start


def share_of_wins(level: str, others: str, seats: int, games: int, random: Random) -> float:
    """It takes each seat in turn. A shared first place is split."""
    wins = 0.0
    for number in range(games):
        game, own = Game.of(Start(Board(5, 5)).among(seats)), number % seats + 1
        while not game.over:
            game = game.play(simple_line(game, level if game.turn == own else others, random))
        wins += (game.places[own - 1] == 1) / game.places.count(1)
    return wins / games


def share_of_smallest_gifts(seats: int, games: int, random: Random) -> dict[str, float]:
    """In the same positions for every level: those of Hard's games that have a choice of gifts."""
    found, positions = dict.fromkeys(SEAT_LEVELS, 0), 0
    for _ in range(games):
        game = Game.of(Start(Board(5, 5)).among(seats))
        while not game.over:
            layout = Layout.of(game)
            gifts = (
                {}
                if any(layout.lines())
                else {slot: settle(layout.without(slot)).boxes for slot in game.empty_slots}
            )
            if len(set(gifts.values())) > 1:
                positions += 1
                for level in found:
                    found[level] += gifts[simple_line(game, level, random)] == min(gifts.values())
            game = game.play(simple_line(game, "hard", random))
    return {level: count / positions for level, count in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1200)
    games = parser.parse_args().games
    for seats in (3, 4):
        for level, share in share_of_smallest_gifts(seats, games, Random(1)).items():
            print(f"{level} among {seats}: the smallest gift in {share:.0%} of choices")
        for weaker, stronger in combinations(SEAT_LEVELS, 2):
            share = share_of_wins(stronger, weaker, seats, games, Random(1))
            print(f"{stronger} against {seats - 1} {weaker}: {share:.0%}, where an equal has {1 / seats:.0%}")


if __name__ == "__main__":
    main()
