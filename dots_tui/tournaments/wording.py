"""A tournament in a few words, the same on every screen and page."""

import math

from dots_tui.games.clocks import clock_face
from dots_tui.notation.words import counted
from dots_tui.online.wording import describe_terms, marked
from dots_tui.tournaments.plan import Plan
from dots_tui.tournaments.records import Ending, Entrant, Pairing, Summary, Tournament

FORMATS = {"swiss": "Swiss", "robin": "Round robin", "arena": "Arena"}
TICKING_SECONDS = 600
"""A longer countdown shows no seconds."""
TIMES = {1: "once", 2: "twice", 3: "3 times", 4: "4 times"}
_ENDINGS: dict[Ending | None, str] = {
    "no-pairings": "no new pairings were left",
    "too-few-players": "too few players were left",
    "players-missing": "its players were paused, or in other games",
    "game-limit": "it reached the limit on games",
    "stopped": "the organiser stopped it",
    "host-stopped": "the host stopped it",
    "no-organiser": "its organiser has gone",
    "gave-way": "the server needed room for another",
}


def describe_plan(plan: Plan) -> str:
    if plan.format == "robin":
        length = f", {TIMES[plan.length]}" * (plan.length > 1)
    else:
        length = f", {counted(plan.length, 'round' if plan.format == 'swiss' else 'minute')}"
    return f"{FORMATS[plan.format]}{length} · {describe_terms(plan.terms)}"


def countdown(seconds: float) -> str:
    if seconds <= TICKING_SECONDS:
        return clock_face(math.ceil(seconds) * 1000)
    minutes = math.ceil(seconds / 60)
    return f"{minutes} min" if minutes < 60 else clock_face(minutes * 60_000, by_days=True)


def progress(summary: Summary, now: float) -> str:
    if summary.status == "open" and summary.starts_at is not None:
        return f"Starts in {countdown(summary.starts_at - now)}" if summary.starts_at > now else "Starting"
    if summary.status != "running":
        return "Open" if summary.status == "open" else "Finished" if summary.round else "Called off"
    if summary.ends_at is not None:
        left = math.ceil(summary.ends_at - now)
        return f"{clock_face(left * 1000)} left" if left > 0 else "Last games"
    if not summary.round:
        return "Starting"
    return f"Round {summary.round}" + f" of {summary.plan.length}" * (summary.plan.format == "swiss")


def why_over(summary: Summary) -> str:
    """Of one that did not run its course."""
    plan, cause = summary.plan, _ENDINGS.get(summary.ending)
    short = plan.format == "swiss" and 0 < summary.round < plan.length
    if summary.status != "over" or not (cause or short):
        return ""
    if summary.ending == "too-few-players" and not summary.round:
        cause = "too few players joined"
    when = f"after {summary.round} of {plan.length} rounds" if short else "early" if summary.round else ""
    what = f"It ended {when}" if when else "It never began"
    return f"{what}: {cause}." if cause else f"{what}."


def points(value: float) -> str:
    return f"{value:g} point{'s' * (value != 1)}"


def name(entrant: Entrant) -> str:
    return marked(entrant.name, entrant.bot)


def outcome(game: Pairing) -> str:
    return "playing" if game.winner is None else ("draw", "1-0", "0-1")[game.winner]


def advice(tournament: Tournament, player_id: int) -> str:
    """Where that player stands, and what they wait for."""
    summary, row = tournament.summary, tournament.row_of(player_id)
    if summary.status == "over":
        return f"You came {ordinal(row.rank)} of {len(tournament.rows)}." if row and summary.round else ""
    if summary.status == "open" and summary.organiser_id == player_id and summary.starts_at is None:
        return "Start it once everyone has joined."
    if row is None or row.entrant.state == "left":
        return "You can still join." if summary.status == "running" else "Join to play."
    if row.entrant.state != "active":
        paused = row.entrant.state == "paused"
        return "You are paused. Join to play on." if paused else "The organiser removed you."
    if summary.status == "open":
        return (
            "You are in. Be here when it starts."
            if summary.starts_at
            else f"You are in. {summary.organiser} will start it."
        )
    if any(row.entrant in game.players for game in tournament.in_play):
        return "Your game is on."
    if row.entrant in tournament.byes:
        return "You have a bye, worth 1 point."
    if summary.plan.format == "swiss" and summary.round == summary.plan.length:
        return f"You are {ordinal(row.rank)}, with games to end."
    return f"You are {ordinal(row.rank)}. Wait for your next game."


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
