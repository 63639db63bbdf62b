"""What may follow `dots` on a command line, and `ssh HOST` too. Parsing prints nothing and starts nothing."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import click

from dots_tui import __version__
from dots_tui.destination import Destination
from dots_tui.errors import Refused
from dots_tui.games.records import parse_id
from dots_tui.notation import parse_start
from dots_tui.online.terms import parse_room_code
from dots_tui.solo.keyboard import parse_seats
from dots_tui.solo.setup import OPPONENTS, SMALLEST_SIDE, USUAL_START, parse_opponent
from dots_tui.tournaments.plan import parse_code

F = TypeVar("F", bound=Callable[..., object])

_STUDY_VERBS = {("name", True), *((verb, False) for verb in ("", "export", "share", "unshare", "delete"))}
"""Each with whether more words follow it."""


@dataclass(frozen=True)
class Command:
    name: Literal[
        "play", "text", "hall", "review", "export", "engine", "print", "standings", "board", "mine", "study"
    ]
    """`play` wants the app, and becomes text mode where there is no terminal."""
    destination: Destination = field(default_factory=Destination)
    json: bool = False
    this_week: bool = False
    file: str = "-"
    game_id: int | None = 0
    """None is all."""
    text: str = ""
    form: str = ""
    """How `standings` prints: `json`, `csv` or `games`. Or what `study` does."""


class _Printed(Exception):
    """Carries `--help` or `--version` out of click, which would print it on this process's own output."""


def _printing(*names: str, help: str, text: Callable[[click.Context], str]) -> Callable[[F], F]:
    def stop(context: click.Context, _: click.Parameter, given: bool) -> None:
        if given:
            raise _Printed(text(context))

    return click.option(*names, is_flag=True, is_eager=True, expose_value=False, callback=stop, help=help)


_help = _printing("-h", "--help", help="Show this help.", text=click.Context.get_help)
_version = _printing("--version", help="Show the version.", text=lambda _: f"dots {__version__}")
_json = click.option("--json", is_flag=True, help="Speak JSON.")


@click.command()
def streak() -> Command:
    """Win as many matches in a row as you can."""
    return Command("play", Destination("streak"))


@click.command()
@click.option("--size", metavar="5x5", help="Rows and columns of boxes, 2x2 to 9x9; or a position.")
@click.option("--vs", metavar="|".join(OPPONENTS), help="The opponent.")
@click.option(
    "--seats", metavar="Ada,Bo,easy", help="Two to four at this keyboard: names, easy, medium or hard."
)
def classic(size: str | None, vs: str | None, seats: str | None) -> Command:
    """Play the computer, or friends at this keyboard."""
    board = None if size is None else parse_start(size, SMALLEST_SIDE)
    opponent = None if vs is None else parse_opponent(vs)
    if seats is None:
        return Command("play", Destination("classic", board, opponent))
    if opponent not in (None, "friend"):
        raise click.UsageError("Give only one of --vs and --seats.")
    return Command("play", Destination("classic", board, "friend", seats=parse_seats(seats)))


@click.command()
def puzzle() -> Command:
    """Solve today's puzzle."""
    return Command("play", Destination("puzzle"))


@click.command()
@click.argument("code")
def room(code: str) -> Command:
    """Meet whoever gives the same code."""
    return Command("play", Destination("room", room=parse_room_code(code)))


@click.command()
@click.argument("game_id", metavar="ID")
def watch(game_id: str) -> Command:
    """Watch a game in progress."""
    return Command("play", Destination("watch", game_id=parse_id(game_id)))


@click.command()
@click.argument("code")
@click.option("--json", is_flag=True, help="Print the standings and games as JSON.")
@click.option("--csv", is_flag=True, help="Print the standings for a spreadsheet.")
@click.option("--games", is_flag=True, help="Print every finished game as a game file.")
def tournament(code: str, **forms: bool) -> Command:
    """Open a tournament's page, or print its results."""
    destination = Destination("tournament", tournament=parse_code(code))
    chosen = [form for form, given in forms.items() if given]
    if len(chosen) > 1:
        raise click.UsageError("Give only one of --json, --csv and --games.")
    return Command("standings", destination, form=chosen[0]) if chosen else Command("play", destination)


@click.command()
@_json
@click.option("--week", is_flag=True, help="Only this week's scores.")
def hall(json: bool, week: bool) -> Command:
    """Print the Hall of Fame."""
    return Command("hall", json=json, this_week=week)


@click.command()
@_json
def mine(json: bool) -> Command:
    """Print your unfinished games with people."""
    return Command("mine", json=json)


@click.command()
@_json
def text(json: bool) -> Command:
    """Play by typed commands: for screen readers and bots."""
    return Command("text", json=json)


@click.command()
@click.argument("file")
@_json
def review(file: str, json: bool) -> Command:
    """Review a game file; - reads standard input."""
    return Command("review", json=json, file=file)


@click.command()
@click.argument("position", nargs=-1, metavar="[POSITION|FILE]")
@_json
@click.pass_context
def board(context: click.Context, position: tuple[str, ...], json: bool) -> Command:
    """Open the analysis board, or print a position's values."""
    from dots_tui.learn.setting_up import read_typed

    given = " ".join(position) or str(USUAL_START.board)
    name: Literal["board", "play"] = "board" if json or given == "-" else "play"
    on_disk = context.find_root().command is _LOCAL and os.path.exists(given)  # noqa: PTH110 (it never raises)
    if given == "-" or on_disk or re.fullmatch(r"[^\s:]+\.\w+", given):
        return Command(name, Destination("board"), json=json, file=given)
    file = read_typed(given)
    return Command(name, Destination("board", game=file.game, file=file), json=json)


@click.command()
@_json
def studies(json: bool) -> Command:
    """Open or print the list of your studies."""
    return Command("study" if json else "play", Destination("studies"), json=json, form="list")


@click.command()
@click.argument("words", nargs=-1, metavar="ID [export|share|unshare|delete|name NAME] | import FILE")
@_json
def study(words: tuple[str, ...], json: bool) -> Command:
    """Open, export, import, name, share or delete a study."""
    from dots_tui.learn.studies.records import parse_study_id

    first, verb, *rest = *words, *[""] * (2 - len(words))
    if first.lower() == "import" and verb and not rest:
        return Command("study", json=json, file=verb, form="import")
    verb = verb.lower()
    if not first.lstrip("#").isdigit() or (verb, bool(rest)) not in _STUDY_VERBS:
        raise click.UsageError("Give a study's ID and what to do with it, or import and a file.")
    if json and verb in ("", "export"):
        raise click.UsageError("A study is exported as a game file, not as JSON.")
    destination = Destination("study", study_id=parse_study_id(first))
    return Command("study" if verb else "play", destination, json, text=" ".join(rest), form=verb or "export")


@click.command()
@click.argument("game_id", metavar="ID|all")
@click.option("--json", is_flag=True, help="With all: print everything that is stored about you.")
def export(game_id: str, json: bool) -> Command:
    """Print a finished game, or all of yours, as game files."""
    if game_id.strip().lower() == "all":
        return Command("export", json=json, game_id=None)
    if json:
        raise click.UsageError("--json goes only with export all.")
    return Command("export", game_id=parse_id(game_id))


@click.command()
def engine() -> Command:
    """Answer analysis queries, one JSON object a line."""
    return Command("engine")


def _group(*commands: click.Command) -> click.Group:
    @click.group(invoke_without_command=True, commands=list(commands))
    @_version
    def dots() -> Command:
        """Dots and Boxes in a terminal. With no command, opens the home screen."""
        return Command("play")

    return _help(dots)


_EVERYWHERE = [
    _help(command) for command in (streak, classic, puzzle, hall, text, review, board, studies, study, export)
]
_LOCAL = _group(*_EVERYWHERE, _help(engine))
_REMOTE = _group(*_EVERYWHERE, _help(room), _help(watch), _help(tournament), _help(mine))


def parse(arguments: Sequence[str], remote: bool = False) -> Command:
    """Raises `Refused`, with one line to show, on a wrong call."""
    group, program = (_REMOTE, "ssh HOST") if remote else (_LOCAL, "dots")
    if arguments and arguments[0].lower() == "help":
        arguments = [*arguments[1:], "--help"]
    try:
        with group.make_context(
            program, list(arguments), help_option_names=[], token_normalize_func=str.lower, terminal_width=79
        ) as context:
            command: Command = group.invoke(context)
    except _Printed as printed:
        return Command("print", text=f"{printed}\n")
    except click.ClickException as error:
        problem = "".join(c if c.isprintable() else " " for c in error.format_message()[:200])
        raise Refused("usage", f"{problem} Try '{program} {'help' if remote else '--help'}'.") from None
    if remote and command.file != "-":
        verb = {"review": "review", "study": "study import"}.get(command.name, "board")
        raise Refused("usage", f"A server reads no files. Send the game instead: ssh HOST {verb} - < FILE")
    return command
