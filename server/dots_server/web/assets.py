"""The static files: ours, and the terminal client from the textual-serve package. All are held in memory."""

import gzip
import hashlib
from importlib.resources import files
from pathlib import PurePath

from aiohttp import web

_CLIENT = {
    "textual.js": "js/textual.js",
    "xterm.css": "css/xterm.css",
    "mono.ttf": "fonts/RobotoMono-VariableFont_wght.ttf",
}
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".ttf": "font/ttf",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}


class Assets:
    def __init__(self) -> None:
        sources = {name: files("textual_serve") / "static" / path for name, path in _CLIENT.items()}
        sources |= {file.name: file for file in (files("dots_server.web") / "static").iterdir()}
        self._plain = {name: file.read_bytes() for name, file in sources.items()}
        self._packed = {name: gzip.compress(content) for name, content in self._plain.items()}
        self._version = hashlib.sha256(b"".join(sorted(self._plain.values()))).hexdigest()[:10]

    def url(self, name: str) -> str:
        """It changes with the files, so browsers may keep them."""
        return f"/static/{name}?v={self._version}"

    async def serve(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in self._plain:
            raise web.HTTPNotFound
        days = 365 if request.query.get("v") == self._version else 1
        headers = {
            "Content-Type": _TYPES.get(PurePath(name).suffix, "application/octet-stream"),
            "Cache-Control": f"max-age={days * 86_400}",
            "Vary": "Accept-Encoding",
        }
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return web.Response(body=self._packed[name], headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=self._plain[name], headers=headers)
