"""Offers, games, tournaments and people as rows of a list. A row's key is its kind, and which it is."""

import time
from collections.abc import Sequence

from dots_tui.games.clocks import clock_face
from dots_tui.games.records import GameRecord
from dots_tui.notation.words import counted
from dots_tui.online.records import ListedGame, Lobby, NewsItem, Offer, OwnGame
from dots_tui.online.wording import describe_terms, marked, marked_names
from dots_tui.tournaments.records import Summary
from dots_tui.tournaments.wording import FORMATS
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.rows import Row

ALL_OFFERS = Row([("There are more.", "$muted")], [("see all", "$success bold")], ("offers", None))


def section(heading: str, rows: list[Row], otherwise: str = "") -> list[Row]:
    """With no rows and nothing to say in their place, it is left out."""
    if not (rows or otherwise):
        return []
    return [Row(heading=heading), *(rows or [Row([(otherwise, "$dim")])]), Row()]


def offer_row(offer: Offer, player_id: int) -> Row:
    terms = (f"{describe_terms(offer.terms)} ", "$muted")
    if offer.player_id == player_id:
        whom = f"To {offer.target_name}" if offer.target_id else offer.name
        whom = f"Room {offer.room}" if offer.room else whom
        return Row([(whom, "$blue")], [terms, ("yours", "$dim")], ("mine", offer), code=offer.room or "")
    kind, deed = ("challenge", "reply") if offer.target_id else ("offer", " play")
    return Row([(marked(offer.name, offer.bot), "$bright")], [terms, (deed, "$success bold")], (kind, offer))


def news_rows(news: Sequence[NewsItem], keyless: bool) -> list[Row]:
    """Home's key opens the first."""
    rows = [
        Row(
            [(item.message, "$bright")],
            [("w", "$accent bold") if item is news[0] and not keyless else ("›", "$muted")],
            ("news", item.id),
        )
        for item in news
    ]
    return [Row(heading="While you were away"), *rows] if rows else []


def own_game_row(game: OwnGame) -> Row:
    rival = marked(game.listed.names[2 - game.side], game.listed.bots[2 - game.side])
    left = clock_face(max(0, round(((game.due_at or 0) - time.time()) * 1000)), by_days=True)
    turn = ("your turn", "$accent bold") if game.your_turn else ("waiting", "$dim")
    return Row(
        [(rival, "$bright" * game.your_turn)], [(f"{left} ", "$muted"), turn], ("game", game.listed.id)
    )


def game_row(game: ListedGame) -> Row:
    first, second = map(marked, game.names, game.bots)
    if game.kind == "streak":
        return Row([(second, "$blue")], [(f"Streak {game.streak}", "$muted")], ("game", game.id))
    return Row(_versus(first, second), [(describe_terms(game.terms), "$muted")], ("game", game.id))


def recent_row(record: GameRecord) -> Row:
    score = "{}-{}".format(*record.game.score)
    return Row(_versus(*marked_names(record)), [(score, "$muted")], ("replay", record.id))


def tournament_row(summary: Summary, brief: bool) -> Row:
    terms = "" if brief else f" · {describe_terms(summary.plan.terms)}"
    return Row(
        [(summary.code, "$bright"), (f"  {FORMATS[summary.plan.format]}{terms}", "$muted")],
        [(counted(summary.players, "player"), "$muted" if summary.status == "over" else "$success")],
        ("tournament", summary.code),
        code=summary.code,
    )


def people_rows(lobby: Lobby, player_id: int) -> list[Row]:
    rows = [Row(heading=f"Here now: {lobby.people_count}")]
    for person in lobby.people:
        light = ("· ", "$dim") if person.playing else ("● ", "$success")
        rating = "bot" if person.rating and person.rating.bot else str(person.rating or "")
        name = (person.name, "$blue" * (person.id == player_id))
        rows.append(Row([light, name], [(rating, "$muted")], ("person", person.name)))
    unlisted = lobby.people_count - len(lobby.people)
    return rows + [Row([(f"and {unlisted} more", "$dim")])] * bool(unlisted)


def _versus(first: str, second: str) -> Text:
    return [(first, "$red"), (" v ", "$dim"), (second, "$blue")]
