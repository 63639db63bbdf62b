"""The Hall of Fame's time to open with 1,000,000 rows, beside its time with 100,000.

Every row is another player's, and two in five have a streak of 1. The viewer is the last of those, so that the
whole table is ahead of them. The rows were saved over a year, or, which makes far denser ties, within a week.
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from dots_tui.solo.hall import hall_rows
from dots_tui.solo.queries import DAY, SPANS, week_of
from dots_tui.storage import Database
from dots_tui.storage.tables.solo import ALL_TIME
from dots_tui.storage.transaction import Transaction
from tests.support.databases import Postgres

SIZES = (100_000, 1_000_000)
LIMIT = 2.0
ROUNDS = 300
NOW = 1_798_415_000  # Late on a Sunday.
SAVED_OVER = {"a year": 365 * DAY, "a week": 6 * DAY}


def fill(count: int, seconds: int, tx: Transaction) -> None:
    """In SQL, because saving a million runs one by one would take an hour."""
    week, week_start = week_of(NOW)
    chance = "(CAST(id AS BIGINT) * 2654435761) % 1000003"
    survivals = " + ".join(f"CAST({chance} < {int(1000003 * 0.6**wins)} AS INTEGER)" for wins in range(1, 25))
    whole = "FLOOR({})" if tx.on_postgres else "CAST({} AS INTEGER)"
    statements = [
        f"""WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < {count})
            INSERT INTO player (id, name, settings, banned, seen_at)
            SELECT id, 'player-' || id, '{{}}', false, 0 FROM ids""",
        f"""INSERT INTO run (id, player_id, bot, saved_streak, saved_at)
            SELECT id, id, false, 1 + {survivals}, {NOW - seconds} + id * {seconds / count} FROM player""",
        *(
            f"""INSERT INTO best (player_id, period, bot, run_id, streak, saved_at)
                SELECT player_id, '{period}', bot, id, saved_streak, saved_at FROM run WHERE saved_at >= {start}"""
            for period, start in ((ALL_TIME, 0), (week, week_start))
        ),
        *(
            f"""INSERT INTO tally (period, bot, span, streak, bucket, players)
                SELECT period, bot, {span}, streak, {whole.format(f"saved_at / {span}")}, count(*)
                FROM best GROUP BY 1, 2, 4, 5"""
            for span in SPANS
        ),
    ]
    if tx.on_postgres:
        # Foreign keys go unchecked for speed. ANALYZE is what autovacuum would have done.
        statements = ["SET LOCAL session_replication_role = replica", *statements, "ANALYZE"]
    for statement in statements:
        tx.connection.exec_driver_sql(statement, execution_options={"no_parameters": True})


def last_player(tx: Transaction) -> int:
    return tx.connection.exec_driver_sql("SELECT max(player_id) FROM run WHERE saved_streak = 1").scalar_one()


async def measure(locations: list[str], seconds: int) -> dict[str, list[float]]:
    """Median milliseconds by table and size. The sizes take turns, so that both meet the same noise."""
    databases = [Database(location, lambda: NOW) for location in locations]
    for database, count in zip(databases, SIZES, strict=True):
        database.deadline_seconds = 3600
        await database.write(partial(fill, count, seconds))
    viewers = [await database.read(last_player) for database in databases]
    medians = {}
    for table, this_week in (("all time", False), ("this week", True)):
        times: list[list[float]] = [[] for _ in SIZES]
        for _ in range(ROUNDS):
            for database, viewer, count, taken in zip(databases, viewers, SIZES, times, strict=True):
                start = time.perf_counter()
                rows = await database.read(partial(hall_rows, this_week, viewer))
                taken.append(1000 * (time.perf_counter() - start))
                assert rows[-1].player_id == viewer and (this_week or rows[-1].rank == count)
        medians[table] = [median(taken) for taken in times]
    for database in databases:
        await database.close()
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    only, ratios = parser.parse_args().only, []
    print(f"{'database':<12}{'saved over':<12}{'table':<11}{SIZES[0]:>11,}{SIZES[1]:>11,}  ratio")
    for kind in [only] if only else ["sqlite", "postgresql"]:
        for label, seconds in SAVED_OVER.items():
            with ExitStack() as stack:
                if kind == "sqlite":
                    folder = stack.enter_context(tempfile.TemporaryDirectory())
                    locations = [str(Path(folder, f"{count}.db")) for count in SIZES]
                else:
                    server = stack.enter_context(Postgres())
                    locations = [server.new_database() for _ in SIZES]
                for table, (small, large) in asyncio.run(measure(locations, seconds)).items():
                    ratios.append(large / small)
                    print(
                        f"{kind:<12}{label:<12}{table:<11}{small:8.2f} ms{large:8.2f} ms{ratios[-1]:7.2f}",
                        flush=True,
                    )
    if max(ratios) > LIMIT:
        raise SystemExit(f"Ten times the rows took more than {LIMIT:g} times as long.")


if __name__ == "__main__":
    main()
