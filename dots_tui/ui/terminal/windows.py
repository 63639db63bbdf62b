"""The local terminal's driver on Windows."""

from typing import cast

from textual.drivers.windows_driver import WindowsDriver
from typing_extensions import override

from dots_tui.ui.terminal.output import Adapting


class LocalDriver(WindowsDriver):
    @override
    def write(self, data: str) -> None:
        super().write(cast(Adapting, self._app).adapt(data))
