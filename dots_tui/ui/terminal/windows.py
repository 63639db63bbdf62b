"""The local terminal's driver on Windows."""

from typing import Any

from textual.drivers.windows_driver import WindowsDriver
from typing_extensions import override

from dots_tui.ui.app import DotsApp


class LocalDriver(WindowsDriver):
    def __init__(self, app: DotsApp, **kwargs: Any) -> None:
        super().__init__(app, **kwargs)
        self._adapt = app.adapt

    @override
    def write(self, data: str) -> None:
        super().write(self._adapt(data))
