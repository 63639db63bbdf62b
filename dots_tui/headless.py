"""Runs the commands that need no screen, the same way locally and over SSH."""

import json
from contextlib import closing

from dots_tui.commands import Command
from dots_tui.destination import Destination
from dots_tui.errors import Refused
from dots_tui.notation import gamefile, start_name
from dots_tui.services import Services
from dots_tui.solo.keyboard import record_of, seats_text
from dots_tui.solo.setup import asked_for, under_way
from dots_tui.storage import Database
from dots_tui.text import report, tournament_reports
from dots_tui.text.board_report import board_report
from dots_tui.text.console import Console, read_up_to
from dots_tui.text.exports import export_all
from dots_tui.text.listings import hall_reply, own_games_reply
from dots_tui.text.replay_report import replay_report
from dots_tui.text.session import MAX_LINE, TextSession
from dots_tui.text.studies import study_report

_PRINTED = ("puzzle", "board", "studies", "study")
"""The screens that text mode does not have."""


async def run_headless(
    command: Command, services: Services, console: Console, max_line: int = MAX_LINE
) -> int:
    """Returns the exit status. A command that takes a file reads it from the console."""
    try:
        if command.name == "text" or (command.name == "play" and command.destination.screen not in _PRINTED):
            first_command = await _as_text_command(command.destination, services, console)
            await TextSession(services, console, command.json, max_line).run(first_command)
        elif command.game_id is None:
            player_id = await services.account.sign_in()
            async for piece in export_all(services.backend.database, player_id, command.json):
                console.write(piece)
                await console.drain()
        else:
            printed = (await _printed(command, services, console)).rstrip("\n")
            console.write(printed and f"{printed}\n")
    except Refused as refusal:
        console.write_error(f"dots: {refusal.message}\n")
        return 1
    return 0


async def _as_text_command(destination: Destination, services: Services, console: Console) -> str:
    if destination.board or destination.opponent:
        with closing(await services.classic()) as seat:
            state = seat.state
        if wanted := asked_for(destination, state):
            rivals = f"friends {seats_text(wanted.seats)}" if wanted.seats else wanted.opponent
            new_game = f"classic {start_name(wanted.start)} {rivals}"
            if not under_way(state):
                return new_game
            console.write_error(f"A game is under way. To replace it, type: {new_game}\n")
    if destination.tournament:
        return f"tournament show {destination.tournament}"
    words = (destination.screen, destination.room, destination.game_id)
    return "" if destination.screen == "home" else " ".join(str(word) for word in words if word is not None)


async def _printed(command: Command, services: Services, console: Console) -> str:
    account = services.account
    if command.name == "print":
        return command.text
    if command.name == "study" or command.destination.screen in ("studies", "study"):
        study_id = command.destination.study_id or 0
        return await study_report(services, console, command.form, study_id, command.text, command.json)
    # A key needs its profile, which may be banned. Guests who only print need none: they are all player 0,
    # and so share one allowance of engine time.
    player_id = await account.sign_in() if account.key else account.profile.id
    match command.name:
        case "hall":
            reply = hall_reply(await services.hall.rows(player_id, command.this_week))
            return json.dumps(reply.fields["rows"]) if command.json else reply.words
        case "export":
            return report.export_text(await services.archive.game(command.game_id or 0))
        case "mine":
            return own_games_reply(await services.need_online().own_games()).render(command.json)
        case "standings":
            return await _standings(command.destination.tournament or "", command.form, services)
        case "review":
            data = await read_up_to(console, gamefile.MAX_BYTES)
            return await report.review_report(services.backend, data, command.json, player_id)
    if command.destination.screen == "board":
        game = command.destination.game
        file = gamefile.GameFile(game) if game else await file_from(console, services.backend.database)
        if file.game.seats > 2:
            return replay_report(record_of(file), command.json)
        return await board_report(services, file.game, command.json)
    return report.puzzle_text()


async def file_from(console: Console, database: Database) -> gamefile.GameFile:
    data = await read_up_to(console, gamefile.MAX_BYTES)
    return await database.aside(lambda: gamefile.read(data))


async def _standings(code: str, form: str, services: Services) -> str:
    tournaments = services.need_tournaments()
    if form == "games":
        games = await tournaments.finished_games(code)
        return await services.backend.database.aside(lambda: tournament_reports.game_files(games))
    tournament = await tournaments.show(code)
    if form == "csv":
        return tournament_reports.standings_csv(tournament)
    return tournament_reports.tournament_reply(tournament).render(as_json=True)
