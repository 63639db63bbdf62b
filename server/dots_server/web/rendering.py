"""Templates. Whatever is put into one is escaped."""

import mimetypes

import jinja2
from aiohttp import web

from dots_server.web.assets import Assets
from dots_tui.notation.words import counted, day
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.text import printable


class Renderer:
    def __init__(self) -> None:
        self.assets = Assets()
        self._templates = jinja2.Environment(
            loader=jinja2.PackageLoader("dots_server.web"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: printable(value) if type(value) is str else value,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        tones = {tone: colour.hex for tone, colour in PALETTES["dark"].colours.items()}
        self._templates.globals.update(static=self.assets.url, tones=tones, counted=counted, day=day)
        for name in self._templates.list_templates():  # Now, and not while people play.
            self._templates.get_template(name)

    def page(self, name: str, status: int = 200, /, **values: object) -> web.Response:
        text = self._templates.get_template(name).render(values)
        return web.Response(text=text, status=status, content_type=mimetypes.guess_type(name)[0])
