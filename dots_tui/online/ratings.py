"""Which games are rated, what they do to ratings, and when a rating stops being provisional."""

from collections import Counter
from dataclasses import replace

from openskill.models import PlackettLuce

from dots_tui.accounts.queries import Players
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord, Live
from dots_tui.online.queries.ratings import POINTS_PER_MU, Ratings, Skill
from dots_tui.online.records import Offer, Rating
from dots_tui.online.terms import FULL_GAME_LINES, RATED_GAMES_PER_PAIR, exemption, is_bot
from dots_tui.storage.transaction import Transaction

PAIR_WINDOW_SECONDS = 7 * 86_400
FIRST_POINTS = 1500
CEILING_POINTS = 1700
"""Anyone can make new or provisional opponents, so beating them leads no higher than this."""
GAMES = 10
RIVALS = 3
REGULAR_AFTER_SECONDS = 7 * 86_400
FOUNDERS = 5
"""Until this many are established, everyone is new, so nobody needs to have been here for long."""
GAMES_LOOKED_AT = 100

_MODEL = PlackettLuce()
_CEILING_MU = _MODEL.mu + (CEILING_POINTS - FIRST_POINTS) / POINTS_PER_MU


def first_skill(player_id: int) -> Skill:
    return Skill(player_id, _MODEL.mu, _MODEL.sigma)


def rating_of(skill: Skill) -> Rating:
    """On a scale like chess ratings."""
    points = round(FIRST_POINTS + POINTS_PER_MU * (skill.mu - _MODEL.mu))
    return Rating(points, not skill.established, skill.games, skill.bot)


def why_casual(tx: Transaction, offer: Offer, taker_id: int) -> str | None:
    """None if the offer's game would be rated. The reason is empty where nobody would expect it to be."""
    if offer.kind not in ("quick", "rematch") or not offer.terms.may_be_rated:
        return ""
    pair = offer.player_id, taker_id
    if not all(profile and not profile.guest for profile in map(Players(tx).get, pair)):
        return "a guest is playing"
    played = (
        0 if taker_id == offer.player_id else Games(tx).rated_between(*pair, tx.now - PAIR_WINDOW_SECONDS)
    )
    if played >= RATED_GAMES_PER_PAIR:
        return f"you two have had your {RATED_GAMES_PER_PAIR} rated games this week"
    last = Games(tx).current(offer.player_id, "online")
    return None if offer.kind == "quick" or (last and last.live and last.live.rated) else ""


def rated(tx: Transaction, record: GameRecord, live: Live) -> Live:
    """Applies a result, and returns `live` with each player's rating and its change."""
    player_ids = [player_id for player_id in record.player_ids if player_id is not None]
    stored = Ratings(tx).of(player_ids)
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
            Ratings(tx).put(new)
        changes[side - 1] = rating_of(new).points - rating_of(old).points
    first, second = (rating_of(skill).points for skill in skills)
    return replace(live, ratings=(first, second), rating_changes=(changes[0], changes[1]))


def establish(tx: Transaction, skill: Skill) -> None:
    """A key costs nothing, so only games against regulars count."""
    if skill.established or skill.games < GAMES:
        return
    rivals = _rivals(tx, skill)
    founding = Ratings(tx).count_established(skill.bot, FOUNDERS) < FOUNDERS
    counted = []
    for rival, games in rivals.most_common():
        if _is_regular(tx, rival, founding):
            counted.append(games)
        if sum(counted) >= GAMES and len(counted) >= RIVALS:
            Ratings(tx).establish(skill.player_id)
            return


def _rivals(tx: Transaction, skill: Skill) -> Counter[Skill]:
    """Those who still have a profile, with the number of full games against each. Bots do not vouch for people."""
    ids = Ratings(tx).rivals(skill.player_id, FULL_GAME_LINES, GAMES_LOOKED_AT)
    skills = Ratings(tx).of(set(ids))
    return Counter(skills[one] for one in ids if one in skills and (skill.bot or not skills[one].bot))


def _is_regular(tx: Transaction, skill: Skill, founding: bool) -> bool:
    if skill.established:
        return True
    if skill.games < RIVALS:
        return False
    return (founding or not is_new(tx, skill.player_id)) and len(_rivals(tx, skill)) >= RIVALS


def is_new(tx: Transaction, player_id: int) -> bool:
    since = min((key.added_at for key in Players(tx).keys(player_id)), default=tx.now)
    return tx.now - since < REGULAR_AFTER_SECONDS
