"""Checks every claim of the review's explanations against the solver, and counts the reasons that they give.

python -m benchmarks.explanations [--games 300] [--empty 40]

The games are 5x5, between Club and Veteran. A deciding line is the last to change the result.
"""

import argparse
from collections import Counter

from tqdm import tqdm

from dots_tui.engine import Analysis
from dots_tui.engine.solver import Solver
from dots_tui.learn.review import Review
from dots_tui.rules import Board
from tests.support.claims import check, club_game, explained

NO_REASON = "only the score"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--empty", type=int, default=40, help="judge lines from this many empty slots")
    options = parser.parse_args()
    solver, everything, deciding = Solver(), Counter(), Counter()
    for seed in tqdm(range(options.games), disable=None):
        review = Review(club_game(solver, Board(5, 5), seed))
        for at in reversed(range(review.total - options.empty, review.total)):
            review.add(at, Analysis(solver.line_values(review.positions[at]), exact=True))
        for verdict in review.mistakes:
            game, values = review.positions[verdict.position], review.analyses[verdict.position].values
            said = explained(solver, game, verdict.slot, values)
            if said.quiet:
                check(solver, game, values, said)
            everything[said.cause or NO_REASON] += 1
            deciding[said.cause or NO_REASON] += verdict is review.decisive
    print(
        f"Every claim holds, in {options.games} games.\n\n{'reason':16}{'mistakes':>14}{'deciding lines':>16}"
    )
    for cause, count in [*everything.most_common(), ("all", everything.total())]:
        decided = deciding.total() if cause == "all" else deciding[cause]
        print(
            f"{cause:16}{count:7}{count / everything.total():7.1%}{decided:9}{decided / deciding.total():7.1%}"
        )


if __name__ == "__main__":
    main()
