"""Points and ranks, worked out afresh from the results, so that none can count twice."""

from collections.abc import Sequence
from dataclasses import replace

from dots_tui.tournaments.plan import WARNING_SECONDS
from dots_tui.tournaments.records import Entrant, Meeting, Pairing, Standing, Summary, Tournament, Turn

POINTS = {"W": 1.0, "D": 0.5, "L": 0.0, "B": 1.0}


def standings(entrants: Sequence[Entrant], meetings: Sequence[Meeting]) -> tuple[Standing, ...]:
    """By points, Sonneborn–Berger, boxes, and then who joined first. Whoever was removed comes last."""
    results: dict[int, list[tuple[str, int, int]]] = {entrant.id: [] for entrant in entrants}
    for meeting in meetings:
        ids = meeting.entrant_ids
        if meeting.bye:
            results[ids[0]].append(("B", 0, 0))
        elif meeting.winner is not None and meeting.reason != "void":
            for index, letter in enumerate(("DD", "WL", "LW")[meeting.winner]):
                results[ids[index]].append((letter, ids[1 - index], meeting.boxes[index]))
    points = {one: sum(POINTS[letter] for letter, _, _ in own) for one, own in results.items()}

    def row(entrant: Entrant) -> Standing:
        own = results[entrant.id]
        form = "".join(letter for letter, _, _ in own)
        wins, draws, losses, byes = map(form.count, "WDLB")
        boxes = sum(boxes for _, _, boxes in own)
        berger = sum(POINTS[letter] * points.get(opponent, 0) for letter, opponent, _ in own)
        return Standing(0, entrant, points[entrant.id], wins, draws, losses, byes, boxes, berger, form)

    paired = {one for meeting in meetings for one in meeting.entrant_ids}
    rows = [row(entrant) for entrant in entrants if entrant.entered or entrant.id in paired]
    rows.sort(
        key=lambda one: (one.entrant.state == "removed", -one.points, -one.sonneborn_berger, -one.boxes)
    )
    return tuple(replace(one, rank=rank) for rank, one in enumerate(rows, 1))


def tournament_of(
    summary: Summary, entrants: Sequence[Entrant], meetings: Sequence[Meeting], now: float
) -> Tournament:
    by_id = {entrant.id: entrant for entrant in entrants}
    games, byes = [], []
    for one in meetings:
        if one.game_id and one.reason != "void":
            players = by_id[one.entrant_ids[0]], by_id[one.entrant_ids[1]]
            late = _late(one, players, now) if one.winner is None else None
            games.append(Pairing(one.game_id, one.round, players, one.winner, one.reason, one.boxes, late))
        elif one.bye and one.round == summary.round:
            byes.append(by_id[one.entrant_ids[0]])
    return Tournament(summary, standings(entrants, meetings), tuple(games), tuple(byes))


def _late(meeting: Meeting, players: Sequence[Entrant], now: float) -> Turn | None:
    """Not while the mover is disconnected, which has a countdown of its own."""
    turn = meeting.turn
    here = players[turn.awaited - 1].connected_at is not None
    soon = turn.due_at is not None and turn.due_at - now <= WARNING_SECONDS
    return turn if here and soon and turn.revision == meeting.revision else None
