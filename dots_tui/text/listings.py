"""Tables of players and games, as JSON and as text."""

from collections.abc import Sequence
from typing import Any

from rich.cells import set_cell_size

from dots_tui.accounts.names import MAX_CELLS
from dots_tui.accounts.profile import Key
from dots_tui.learn.wording import outcome
from dots_tui.notation import start_in_full
from dots_tui.notation.words import day, moment
from dots_tui.online.records import Leader, ListedGame, Lobby, Offer, OwnGame, Person, PlayerCard, Rating
from dots_tui.online.terms import Terms
from dots_tui.online.wording import marked
from dots_tui.solo.queries import HallRow
from dots_tui.text.reply import Reply


def _ranking(heading: str, empty: str, rows: Sequence[tuple[bool, int | None, str, str]]) -> str:
    """Each row is whether it is a bot's, its rank, its name and the rest."""
    lines = []
    for bots, title in ((False, "Name"), (True, "Bot")):
        section = [(f"{rank or '-'}", name, rest) for bot, rank, name, rest in rows if bot == bots]
        for rank, name, rest in [("Rank", title, heading), *section] if section else ():
            lines.append(f"{rank:>4}  {set_cell_size(name, MAX_CELLS)}  {rest}")
    return "\n".join(lines) or empty


def hall_reply(rows: list[HallRow]) -> Reply:
    table = [(row.bot, row.rank, row.name, f"{row.streak:>6}  {day(row.saved_at)}") for row in rows]
    fields = [
        {
            "rank": row.rank,
            "name": row.name,
            "streak": row.streak,
            "saved_at": moment(row.saved_at),
            "bot": row.bot,
        }
        for row in rows
    ]
    return Reply("hall", _ranking("Streak  Date", "The Hall of Fame is empty.", table), rows=fields)


def _rating_fields(rating: Rating | None) -> dict[str, Any]:
    return {"rating": rating and rating.points, "provisional": rating is None or rating.provisional}


def leaders_reply(leaders: list[Leader]) -> Reply:
    table = [
        (row.rating.bot, row.place, row.name, f"{row.rating!s:>6}  {row.rating.games:>5}") for row in leaders
    ]
    fields = [
        {"rank": row.rank, "name": row.name, **_rating_fields(row.rating), "bot": row.rating.bot}
        for row in leaders
    ]
    return Reply("leaders", _ranking("Rating  Games", "Nobody has a rating yet.", table), rows=fields)


def terms_fields(terms: Terms) -> dict[str, str]:
    start = {} if terms.start.plain else {"start": start_in_full(terms.start)}
    return {"size": str(terms.board), **start, "clock": str(terms.clock or "none")}


def _game_line(game: ListedGame) -> str:
    what = f"Streak, at {game.streak}" if game.kind == "streak" else str(game.terms)
    return f"Game {game.id}: {' against '.join(map(marked, game.names, game.bots))}, {what}."


def _game_fields(game: ListedGame) -> dict[str, Any]:
    return {"id": game.id, "game": game.kind, "players": game.names, **terms_fields(game.terms)}


def games_reply(games: Sequence[ListedGame]) -> Reply:
    words = "\n".join(map(_game_line, games)) or "No games are in progress."
    return Reply("games", words, games=[*map(_game_fields, games)])


def own_games_reply(games: Sequence[OwnGame]) -> Reply:
    lines = [_game_line(game.listed) + " Your turn." * game.your_turn for game in games]
    fields = [_game_fields(game.listed) | {"your_turn": game.your_turn} for game in games]
    return Reply("games", "\n".join(lines) or "You have no unfinished games with people.", games=fields)


def offer_fields(offer: Offer) -> dict[str, Any]:
    return {"name": offer.name, **terms_fields(offer.terms)}


def _offer_line(offer: Offer) -> str:
    return f"{marked(offer.name, offer.bot)} wants a game: seek {offer.terms}"


def _marked(person: Person) -> str:
    return marked(person.name, bool(person.rating and person.rating.bot))


def lobby_reply(lobby: Lobby) -> Reply:
    lines = [f"{lobby.people_count} here: {', '.join(map(_marked, lobby.people))}."]
    lines += map(_offer_line, lobby.offers)
    lines += ["There are more. Type offers for them all."] * lobby.more_offers
    people = [
        {"name": one.name, **_rating_fields(one.rating), "playing": one.playing} for one in lobby.people
    ]
    offers = [offer_fields(offer) for offer in lobby.offers]
    fields = {
        "count": lobby.people_count,
        "people": people,
        "offers": offers,
        "more_offers": lobby.more_offers,
    }
    return Reply("lobby", "\n".join(lines), **fields)


def offers_reply(offers: Sequence[Offer]) -> Reply:
    words = "\n".join(map(_offer_line, offers)) or "There are no open offers."
    return Reply("offers", words, offers=[*map(offer_fields, offers)])


def card_reply(card: PlayerCard) -> Reply:
    person, recent = card.person, [record.id for record in card.recent]
    endings = [f"{record.id} ({outcome(record, person.id)})" for record in card.recent]
    words = (
        f"{_marked(person)}: rating {person.rating or 'none'}, best streak {card.best_streak}, "
        f"won {card.wins}, lost {card.losses}, drawn {card.draws}. "
        f"Recent games: {', '.join(endings) or 'none'}."
    )
    record = {"wins": card.wins, "losses": card.losses, "draws": card.draws}
    rating = _rating_fields(person.rating)
    return Reply(
        "profile", words, name=person.name, **rating, best_streak=card.best_streak, **record, recent=recent
    )


def keys_reply(keys: list[Key], in_use: str | None) -> Reply:
    lines = [f"{key.fingerprint}{' (this one)' if key.fingerprint == in_use else ''}" for key in keys]
    return Reply("keys", "\n".join(lines) or "You have no keys.", keys=[key.fingerprint for key in keys])
