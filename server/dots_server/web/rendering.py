"""Templates, and the static files that they name. Whatever is put into a template is escaped."""

import hashlib
import mimetypes
from importlib.resources import files
from pathlib import Path

import jinja2
from aiohttp import web

from dots_tui.notation.words import counted, day
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.terminal.reader import MAX_PASTE
from dots_tui.ui.text import printable

_CLIENT = Path(str(files("textual_serve"))) / "static"
FILES = {
    "textual.js": _CLIENT / "js/textual.js",
    "xterm.css": _CLIENT / "css/xterm.css",
    "mono.ttf": _CLIENT / "fonts/RobotoMono-VariableFont_wght.ttf",
    **{path.name: path for path in Path(__file__).with_name("static").iterdir()},
}
VERSION = hashlib.sha256(b"".join(FILES[name].read_bytes() for name in sorted(FILES))).hexdigest()[:10]
"""It changes with the files, so browsers may keep what has it in its address. A script's imports inherit it."""

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("dots_server.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: printable(value) if type(value) is str else value,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    static=lambda name: f"/static/{VERSION}/{name}",
    tones={tone: colour.hex for tone, colour in PALETTES["dark"].colours.items()},
    longest_paste=MAX_PASTE,
    counted=counted,
    day=day,
)
_PAGES = {name: _templates.get_template(name) for name in _templates.list_templates()}
"""Compiled now, and not while people play."""


def render(name: str, status: int = 200, /, **values: object) -> web.Response:
    text = _PAGES[name].render(values)
    return web.Response(text=text, status=status, content_type=mimetypes.guess_type(name)[0])
