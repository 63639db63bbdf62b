"""Taking one's games or data away: as a download in a browser, and elsewhere by a command."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from dots_tui.services import Services
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.question import Note

_HEADING = "My data"


class DownloadCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("g", "download('games.txt')", "Download my games"),
        Binding("e", "download('data.json')", "Download everything"),
    ]
    BUTTONS = ("download('games.txt')", "download('data.json')")

    def __init__(self) -> None:
        super().__init__(
            _HEADING, "Your finished games as game files, or all that is stored about you as JSON."
        )

    def action_download(self, name: str) -> None:
        self.host.hand_overs.tell(("download", f"/export/{name}"))


def my_data_card(services: Services) -> Card:
    if services.account.in_browser:
        return DownloadCard()
    how = "That prints your finished games. Add --json for all that is stored about you."
    as_guest = " Give your guest's code as the user name." * bool(services.account.resume_code)
    return Note(_HEADING, [(services.command("export all"), "$bright bold"), f"\n\n{how}{as_guest}"])
