"""Which games are rated, and what they do to ratings."""

from dataclasses import replace

from openskill.models import PlackettLuce

from dots_tui.play.online.records import Rating
from dots_tui.play.online.terms import Terms
from dots_tui.play.records import GameRecord
from dots_tui.storage.ratings import Skill
from dots_tui.storage.transaction import SqlTransaction

ESTABLISHED_AFTER_GAMES = 10
RATED_GAMES_PER_PAIR = 5
PAIR_WINDOW_SECONDS = 7 * 86_400

_MODEL = PlackettLuce()


def rating_of(skill: Skill) -> Rating:
    """On a scale like chess ratings, from 1500."""
    return Rating(round(1500 + 40 * (skill.mu - _MODEL.mu)), not skill.established, skill.games, skill.bot)


def may_be_rated(tx: SqlTransaction, terms: Terms, first: int, second: int) -> bool:
    profiles = [tx.players.get(player_id) for player_id in (first, second)]
    return (
        terms.may_be_rated
        and all(profile and not profile.guest for profile in profiles)
        and tx.games.rated_between(first, second, tx.now - PAIR_WINDOW_SECONDS) < RATED_GAMES_PER_PAIR
    )


def rate(tx: SqlTransaction, record: GameRecord) -> tuple[int, int]:
    """Applies a result, and returns each player's change in points. A bot does not move a person's rating."""
    player_ids = [player_id for player_id in record.player_ids if player_id is not None]
    stored = tx.ratings.of(player_ids)
    skills = [stored.get(player_id, Skill(player_id, _MODEL.mu, _MODEL.sigma)) for player_id in player_ids]
    known_bots = [skill.bot for skill in skills]
    skills = [replace(skill, bot=skill.bot or bot) for skill, bot in zip(skills, record.bots, strict=True)]
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    results = _MODEL.rate(teams, ranks=[float(record.winner == 2), float(record.winner == 1)])
    changes = [0, 0]
    for side, (old, (result,)) in enumerate(zip(skills, results, strict=True)):
        # A loser cannot take away the winner's points by turning into a bot in mid-game.
        if old.bot or not (known_bots[1 - side] if record.winner == side + 1 else skills[1 - side].bot):
            games = old.games + 1
            new = Skill(
                old.player_id, result.mu, result.sigma, games, games >= ESTABLISHED_AFTER_GAMES, old.bot
            )
            tx.ratings.put(new)
            changes[side] = rating_of(new).points - rating_of(old).points
    return changes[0], changes[1]
