"""Which games are rated, and what they do to ratings."""

from dataclasses import replace

from openskill.models import PlackettLuce

from dots_server.online.establishing import is_new
from dots_tui.play.online.records import Offer, Rating
from dots_tui.play.online.stakes import RATED_GAMES_PER_PAIR, exemption, is_bot
from dots_tui.play.records import GameRecord, Live
from dots_tui.storage.ratings import POINTS_PER_MU, Skill
from dots_tui.storage.transaction import SqlTransaction

PAIR_WINDOW_SECONDS = 7 * 86_400
FIRST_POINTS = 1500
CEILING_POINTS = 1700
"""Anyone can make new or provisional opponents, so beating them leads no higher than this."""

_MODEL = PlackettLuce()
_CEILING_MU = _MODEL.mu + (CEILING_POINTS - FIRST_POINTS) / POINTS_PER_MU


def first_skill(player_id: int) -> Skill:
    return Skill(player_id, _MODEL.mu, _MODEL.sigma)


def rating_of(skill: Skill) -> Rating:
    """On a scale like chess ratings."""
    points = round(FIRST_POINTS + POINTS_PER_MU * (skill.mu - _MODEL.mu))
    return Rating(points, not skill.established, skill.games, skill.bot)


def why_casual(tx: SqlTransaction, offer: Offer, taker_id: int) -> str | None:
    """None if the offer's game would be rated. The reason is empty where nobody would expect it to be."""
    if offer.kind not in ("quick", "rematch") or not offer.terms.may_be_rated:
        return ""
    pair = offer.player_id, taker_id
    if not all(profile and not profile.guest for profile in map(tx.players.get, pair)):
        return "a guest is playing"
    played = 0 if taker_id == offer.player_id else tx.games.rated_between(*pair, tx.now - PAIR_WINDOW_SECONDS)
    if played >= RATED_GAMES_PER_PAIR:
        return f"you two have had your {RATED_GAMES_PER_PAIR} rated games this week"
    last = tx.games.current(offer.player_id, "online")
    return None if offer.kind == "quick" or (last and last.live and last.live.rated) else ""


def rated(tx: SqlTransaction, record: GameRecord, live: Live) -> Live:
    """Applies a result, and returns `live` with each player's rating and its change."""
    player_ids = [player_id for player_id in record.player_ids if player_id is not None]
    stored = tx.ratings.of(player_ids)
    skills = [stored.get(player_id) or first_skill(player_id) for player_id in player_ids]
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    results = _MODEL.rate(teams, ranks=[float(record.winner == 2), float(record.winner == 1)])
    changes = [0, 0]
    for side, old, rival, (result,) in zip((1, 2), skills, reversed(skills), results, strict=True):
        new = old = replace(old, bot=is_bot(record, side))
        if not exemption(record, live, side):
            new = replace(old, mu=result.mu, sigma=result.sigma, games=old.games + 1)
            if new.mu > max(old.mu, _CEILING_MU) and (not rival.established or is_new(tx, rival.player_id)):
                # No surer either, or a farmed rating would be slow to fall.
                new = replace(new, mu=max(old.mu, _CEILING_MU), sigma=old.sigma)
        if new.games or new.bot:
            tx.ratings.put(new)
        changes[side - 1] = rating_of(new).points - rating_of(old).points
    first, second = (rating_of(skill).points for skill in skills)
    return replace(live, ratings=(first, second), rating_changes=(changes[0], changes[1]))
