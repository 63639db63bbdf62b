"""Terms, offers, stakes, ratings, series and news in a few words, the same on every screen and in text mode."""

from dots_tui.accounts.profile import Profile
from dots_tui.games.records import STAND_IN, GameRecord
from dots_tui.games.state import SeatState
from dots_tui.notation.positions import describe_start
from dots_tui.online.records import NewsItem, Offer
from dots_tui.online.terms import RATED_GAMES_PER_PAIR, Terms, exemption, is_bot

ENDINGS = {"resign": "by resignation", "time": "on time", "abandoned": "by abandonment"}
_CHALLENGE = "Challenge", "challenges you", " to {}"
_OFFERS = {
    "rematch": ("Rematch", "wants a rematch", ""),
    "sit": ("Empty seat", "asks for your opponent's seat", ""),
}


def describe_terms(terms: Terms) -> str:
    days = terms.clock.days if terms.clock else 0
    clock = f"{days} day{'s' * (days > 1)}" if days else terms.clock or "no clock"
    return f"{describe_start(terms.start)} · {clock}"


def quick_play_stakes(terms: Terms, profile: Profile, in_browser: bool = False) -> tuple[bool, str]:
    """Whether quick play on these terms can be rated, and a sentence that says so."""
    if profile.guest:
        return False, f"Casual: rated games need {'a name: see Profile' if in_browser else 'an SSH key'}."
    if terms.correspondence:
        return False, "Casual. The offer stays in the lobby after you leave."
    if not terms.may_be_rated:
        return False, "Casual: rated is 5×5 with a clock."
    return (
        True,
        f"Usually rated: not against guests or bots, or past {RATED_GAMES_PER_PAIR} games a week with one player.",
    )


def stakes(record: GameRecord, side: int | None) -> str:
    """What a live game counts for, to the player on that side or to a spectator. The first word is enough."""
    live = record.live
    if record.reason == "void":
        return "void"
    if record.opponent == STAND_IN:
        return "casual (off the record)"
    if live is None or not live.rated:
        return "casual"
    sides = [side] if side else [1, 2]
    changes = live.rating_changes or (0, 0)  # They come first: a player may have been established since.
    moved = [one for one in sides if changes[one - 1] or not exemption(record, live, one)]
    if not moved:
        return f"casual ({exemption(record, live, sides[0])})"
    return "rated" if moved == sides else f"rated for {record.names[moved[0] - 1]} only"


def marked(name: str, bot: bool) -> str:
    return f"{name} (bot)" if bot else name


def marked_names(record: GameRecord) -> tuple[str, ...]:
    if record.at_keyboard:
        return record.names
    return tuple(marked(name, is_bot(record, side)) for side, name in enumerate(record.names, 1))


def rating_points(record: GameRecord, side: int) -> int | None:
    """From before the game, until it has changed them."""
    live = record.live
    if live is None or (points := live.ratings[side - 1]) is None:
        return None
    return points + (live.rating_changes[side - 1] if live.rating_changes else 0)


def rating_text(record: GameRecord, side: int) -> str:
    if record.live is None or (points := rating_points(record, side)) is None:
        return ""
    return f"{points}{'' if record.live.established[side - 1] else '?'}"


def rating_change(record: GameRecord, side: int) -> str:
    if not (record.live and record.live.rating_changes):
        return ""
    now = rating_text(record, side)  # Not every stored game has it.
    return f"Rating {record.live.rating_changes[side - 1]:+}" + f", now {now}" * bool(now)


def series_text(state: SeatState, names: tuple[str, ...]) -> str:
    if (points := state.series) is None:
        return ""
    score, leader = f"{max(points):g}-{min(points):g}", 1 + (points[1] > points[0])
    if points[0] == points[1]:
        return f"Series level at {score}"
    return f"{'You lead' if leader == state.you else f'{names[leader - 1]} leads'} the series {score}"


def news_item(record: GameRecord, player_id: int) -> NewsItem:
    side = record.player_ids.index(player_id) + 1
    rival, score = marked_names(record)[2 - side], record.game.score
    if not record.over:
        return NewsItem("begun", f"Your game with {rival} has begun.", record.id)
    if record.reason == "void":
        return NewsItem("ended", f"Your game with {rival} is void.", record.id)
    deed = "drew with" if not record.winner else "won against" if record.winner == side else "lost to"
    how = ENDINGS.get(record.reason or "", f"{score[side - 1]}-{score[2 - side]}")
    return NewsItem("ended", f"You {deed} {rival} {how}.", record.id)


def heading(offer: Offer) -> str:
    return _OFFERS.get(offer.kind, _CHALLENGE)[0]


def asks(offer: Offer, with_terms: bool = False) -> str:
    """What its maker wants of you, to follow their name."""
    _, words, terms = _OFFERS.get(offer.kind, _CHALLENGE)
    return words + terms.format(offer.terms) * with_terms


def waits_for(offer: Offer) -> str:
    """What its maker is told meanwhile."""
    if offer.kind == "sit":
        return f"Waiting for {offer.target_name} to let you in."
    stays = " The offer stays open after you leave." * offer.terms.correspondence
    return f"Waiting for {offer.target_name or 'an opponent'}: {offer.terms}.{stays}"


def invitation(offer: Offer, what: str = "this") -> str:
    """Whoever made a room opens in it, so anyone else who waits there has found its maker away."""
    return f"Send your friend {what}:" if offer.opens else f"Your friend has stepped away. Send them {what}:"


def return_command(ssh_address: str, code: str) -> str:
    *options, host = ssh_address.split()
    return " ".join(["ssh", *options, f"{code}@{host}"])


def block_status(name: str, blocked: bool) -> str:
    return f"{name} is blocked, and is not told." if blocked else f"{name} is not blocked."
