"""What players read about each other: the lobby, their inbox, the leaderboard and profiles."""

from collections import Counter
from functools import partial

from dots_tui.accounts.identity import find_player
from dots_tui.games.queries import Games
from dots_tui.games.records import STAND_IN, GameRecord, Live
from dots_tui.games.visibility import Viewer, Visibility
from dots_tui.online.queries.blocks import Blocks
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Presence
from dots_tui.online.queries.ratings import Ratings
from dots_tui.online.queries.shares import ListShares
from dots_tui.online.ratings import first_skill, rating_of, why_casual
from dots_tui.online.records import (
    Inbox,
    Leader,
    ListedGame,
    Lobby,
    Offer,
    Opponent,
    OwnGame,
    Person,
    PlayerCard,
)
from dots_tui.online.terms import Terms, is_bot
from dots_tui.online.wording import stakes
from dots_tui.rules import Game
from dots_tui.solo.queries import Scores
from dots_tui.storage.transaction import Transaction

LISTED = 100
RECENT_GAMES = 10
_GAMES_LOOKED_AT = 30


def _people(tx: Transaction, names: dict[int, str]) -> tuple[Person, ...]:
    ratings = {player_id: rating_of(skill) for player_id, skill in Ratings(tx).of(names).items()}
    playing = Games(tx).playing(names)
    return tuple(Person(one, name, ratings.get(one), one in playing) for one, name in names.items())


def lobby(tx: Transaction) -> Lobby:
    records = Games(tx).to_watch(partial(ListShares(tx).few, limit=LISTED))
    offers = Offers(tx).quick(LISTED)
    return Lobby(
        people=_people(tx, Presence(tx).people(LISTED)),
        people_count=Presence(tx).count_people(),
        offers=tuple(offers),
        games=tuple(map(_listed, records)),
        recent=tuple(Games(tx).recent(partial(ListShares(tx).few, limit=RECENT_GAMES))),
        more_offers=len(offers) == LISTED and Offers(tx).count_quick() > LISTED,
    )


def _listed(record: GameRecord) -> ListedGame:
    bots = is_bot(record, 1), is_bot(record, 2)
    return ListedGame(record.id, record.kind, record.names, Terms.of(record), record.streak, bots)


def stakes_of(offer: Offer, player_id: int, tx: Transaction) -> str:
    rival_id = offer.target_id if offer.player_id == player_id else offer.player_id
    if (reason := why_casual(tx, offer, offer.target_id or player_id)) is not None:
        return f"casual ({reason})" if reason else "casual"
    if rival_id is None:
        return "rated, depending on the opponent"
    skills = Ratings(tx).of([player_id, rival_id])
    mine, theirs = (skills.get(one) or first_skill(one) for one in (player_id, rival_id))
    live = Live(
        None, True, known_bots=(mine.bot, theirs.bot), established=(mine.established, theirs.established)
    )
    return stakes(
        GameRecord(0, "online", Game.of(offer.terms.start), (player_id, rival_id), "person", live=live), 1
    )


def _lapsed(tx: Transaction, offer: Offer) -> bool:
    """A game ends without the lobby's lock, so its requests stay stored, and readers pass over them."""
    return offer.kind == "sit" and not Games(tx).playing([offer.target_id or 0])


def _crowds_last(tx: Transaction, challenges: list[Offer]) -> tuple[Offer, ...]:
    """The app asks about one at a time, so an address that sends many must not stand before the others."""
    if len(challenges) < 3:
        return tuple(challenges)
    addresses = ListShares(tx).addresses({offer.player_id for offer in challenges})
    sent = Counter(addresses[offer.player_id] for offer in challenges)
    return tuple(sorted(challenges, key=lambda offer: sent[addresses[offer.player_id]]))


def inbox(player_id: int, tx: Transaction) -> Inbox:
    # Offers first: if one is gone because it was taken, the later read is sure to see its game.
    stored = Offers(tx).concerning(player_id)
    offers = [offer for offer in stored if not _lapsed(tx, offer)]
    game = Games(tx).current(player_id, "online")
    own = [offer for offer in offers if offer.player_id == player_id]
    by_days = _by_days(tx, player_id)
    standing = tuple(offer for offer in own if offer.terms.correspondence)
    if by_days and standing and Offers(tx).concerning(player_id) != stored:
        return inbox(player_id, tx)  # An offer that was shown beside its game would later seem declined.
    blocked, blocked_by = Blocks(tx).around(player_id)
    return Inbox(
        offer=next((offer for offer in own if not offer.terms.correspondence), None),
        challenges=_crowds_last(tx, [offer for offer in offers if offer.target_id == player_id]),
        game_id=game.id if game else None,
        playing=game is not None and not game.over,
        offer_id=game.live.offer_id if game and game.live else None,
        tournament=game.live.tournament if game and game.live else None,
        standing_offers=standing,
        correspondence=tuple(by_days),
        blocked=blocked,
        apart=blocked | blocked_by,
    )


def _own_game(record: GameRecord, player_id: int) -> OwnGame:
    side, live = record.player_ids.index(player_id) + 1, record.live
    assert live
    return OwnGame(_listed(record), side, record.turn == side, live.flag_at(record.game.turn), live.offer_id)


def _by_days(tx: Transaction, player_id: int) -> list[OwnGame]:
    games = (_own_game(record, player_id) for record in Games(tx).correspondence(player_id))
    return sorted(games, key=lambda game: not game.your_turn)


def own_games(player_id: int, tx: Transaction) -> list[OwnGame]:
    live = Games(tx).current(player_id, "online")
    return [*([_own_game(live, player_id)] if live and not live.over else []), *_by_days(tx, player_id)]


def leaders(tx: Transaction) -> list[Leader]:
    return [
        Leader(rank, skill.player_id, name, rating_of(skill))
        for bot in (False, True)
        for rank, (name, skill) in enumerate(Ratings(tx).top(bot, LISTED), 1)
    ]


def card(name: str, tx: Transaction, viewer_id: int = 0) -> PlayerCard:
    profile = find_player(tx, name)
    (person,) = _people(tx, Visibility(tx).listed_names([profile.id])) or [
        Person(profile.id, profile.name, None, False)
    ]
    best = Scores(tx).row_of(profile.id, False, bot=False) or Scores(tx).row_of(profile.id, False, bot=True)
    games = Games(tx).finished(profile.id, RECENT_GAMES, viewer=Viewer(viewer_id))
    recent = tuple(one for one in games if one.opponent != STAND_IN)
    return PlayerCard(person, best.streak if best else 0, *Games(tx).record_of(profile.id), recent)


def opponents(player_id: int, tx: Transaction) -> list[Opponent]:
    """Who is here, with the free ones first, and then those whom the player has met lately."""
    here = Presence(tx).people(LISTED)
    playing = Games(tx).playing(here)
    found = {
        one: Opponent(here[one], "playing" if one in playing else "here")
        for one in sorted(here, key=lambda one: (one in playing, here[one].casefold()))
    }
    games = Games(tx).finished(player_id, _GAMES_LOOKED_AT)
    met = [one for record in games for one in record.player_ids if one and one not in found]
    found |= {one: Opponent(name, "away") for one, name in Visibility(tx).listed_names(met).items()}
    left_out = Blocks(tx).around(player_id)[0] | {player_id}
    return [opponent for one, opponent in found.items() if one not in left_out]
