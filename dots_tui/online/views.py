"""What players read about each other: the lobby, their inbox, the leaderboard and profiles."""

from dots_server.online.pairing import find_player
from dots_server.online.ratings import first_skill, rating_of, why_casual
from dots_server.online.stand_ins import lapsed
from dots_tui.play.online.records import Inbox, Leader, ListedGame, Lobby, Offer, OwnGame, Person, PlayerCard
from dots_tui.play.online.stakes import is_bot
from dots_tui.play.online.terms import Terms
from dots_tui.play.online.wording import stakes
from dots_tui.play.records import STAND_IN, GameRecord, Live
from dots_tui.rules import Game
from dots_tui.storage.transaction import SqlTransaction

LISTED = 100
RECENT_GAMES = 10


def _people(tx: SqlTransaction, names: dict[int, str]) -> tuple[Person, ...]:
    ratings = {player_id: rating_of(skill) for player_id, skill in tx.ratings.of(names).items()}
    playing = tx.games.playing(names)
    return tuple(Person(one, name, ratings.get(one), one in playing) for one, name in names.items())


def lobby(tx: SqlTransaction) -> Lobby:
    records = [*tx.games.live(LISTED), *tx.games.streaks_in_progress(LISTED)]
    return Lobby(
        people=_people(tx, tx.presence.people(LISTED)),
        people_count=tx.presence.count_people(),
        offers=tuple(tx.offers.quick(LISTED)),
        games=tuple(map(_listed, records)),
        recent=tuple(tx.games.recent(RECENT_GAMES)),
    )


def _listed(record: GameRecord) -> ListedGame:
    bots = is_bot(record, 1), is_bot(record, 2)
    return ListedGame(record.id, record.kind, record.names, Terms.of(record), record.streak, bots)


def stakes_of(offer: Offer, player_id: int, tx: SqlTransaction) -> str:
    rival_id = offer.target_id if offer.player_id == player_id else offer.player_id
    if (reason := why_casual(tx, offer, offer.target_id or player_id)) is not None:
        return f"casual ({reason})" if reason else "casual"
    if rival_id is None:
        return "rated, depending on the opponent"
    skills = tx.ratings.of([player_id, rival_id])
    mine, theirs = (skills.get(one) or first_skill(one) for one in (player_id, rival_id))
    live = Live(
        None, True, known_bots=(mine.bot, theirs.bot), established=(mine.established, theirs.established)
    )
    return stakes(
        GameRecord(0, "online", Game.of(offer.terms.start), (player_id, rival_id), "person", live=live), 1
    )


def inbox(player_id: int, tx: SqlTransaction) -> Inbox:
    # Offers first: if one is gone because it was taken, the later read is sure to see its game.
    stored = tx.offers.concerning(player_id)
    offers = [offer for offer in stored if not lapsed(tx, offer)]
    game = tx.games.current(player_id, "online")
    own = [offer for offer in offers if offer.player_id == player_id]
    by_days = [own_game(record, player_id) for record in tx.games.correspondence(player_id)]
    if by_days and any(one.terms.correspondence for one in own) and tx.offers.concerning(player_id) != stored:
        return inbox(player_id, tx)  # An offer that was shown beside its game would later seem declined.
    return Inbox(
        offer=next((offer for offer in own if not offer.terms.correspondence), None),
        challenges=tuple(offer for offer in offers if offer.target_id == player_id),
        game_id=game.id if game else None,
        playing=game is not None and not game.over,
        tournament=game.live.tournament if game and game.live else None,
        standing_offers=tuple(offer for offer in own if offer.terms.correspondence),
        correspondence=tuple(sorted(by_days, key=lambda one: not one.your_turn)),
    )


def own_game(record: GameRecord, player_id: int) -> OwnGame:
    side = record.player_ids.index(player_id) + 1
    due_at = record.live.flag_at(record.game.turn) if record.live else None
    return OwnGame(_listed(record), side, record.turn == side, due_at)


def own_games(player_id: int, tx: SqlTransaction) -> list[OwnGame]:
    live = tx.games.current(player_id, "online")
    return [
        *([own_game(live, player_id)] if live and not live.over else []),
        *inbox(player_id, tx).correspondence,
    ]


def leaders(tx: SqlTransaction) -> list[Leader]:
    return [
        Leader(rank, skill.player_id, name, rating_of(skill))
        for bot in (False, True)
        for rank, (name, skill) in enumerate(tx.ratings.top(bot, LISTED), 1)
    ]


def card(name: str, tx: SqlTransaction) -> PlayerCard:
    profile = find_player(tx, name)
    (person,) = _people(tx, {profile.id: profile.name})
    best = tx.scores.row_of(profile.id, False, bot=False) or tx.scores.row_of(profile.id, False, bot=True)
    recent = tuple(one for one in tx.games.finished(profile.id, RECENT_GAMES) if one.opponent != STAND_IN)
    return PlayerCard(person, best.streak if best else 0, *tx.games.record_of(profile.id), recent)
