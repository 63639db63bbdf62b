"""Home. It is the first frame, so every other screen is imported only when it is opened."""

from textual.geometry import Region

from dots_tui.play.destination import Destination
from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import Text
from dots_tui.ui.screens.page import Page
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.logo import logo_height, paint_logo
from dots_tui.ui.widgets.menu import TILE_HEIGHT, TILE_WIDTH, paint_menu_row, paint_menu_tile


class HomeScreen(Page, inherit_css=False):
    def __init__(self) -> None:
        super().__init__()
        self.focus_id = "Streak"

    @property
    def ready(self) -> bool:
        return True

    def back(self) -> None:
        pass

    def go(self, destination: Destination) -> None:
        if destination.screen in ("room", "watch") and self.services.online is None:
            self._open_online()
        elif destination.screen == "streak":
            self._open_streak()
        elif destination.screen == "classic":
            self._open_classic(destination)
        elif destination.screen == "puzzle":
            self._open_puzzles(daily=True)
        elif destination.screen == "room":
            self._open_room(destination.room or "")
        elif destination.screen == "watch":
            self._open_watch(destination.game_id or 0)

    def _games(self) -> list[tuple[Button, str, str, str]]:
        """Each with its tone, and what it is in many words and in few."""
        online = self.services.online
        live = "Back to your game." if online and online.inbox.playing else ""
        return [
            (
                Button("Streak", "s", self._open_streak),
                "red",
                "Win in a row against an AI that sharpens.",
                "How many can you win in a row?",
            ),
            (
                Button("Classic", "c", self._open_classic),
                "blue",
                "Play the computer or a friend, any size.",
                "The computer, or a friend.",
            ),
            (
                Button("Online", "o", self._open_online),
                "good",
                live or "Live games, rooms and ratings.",
                live or "Live games with other people.",
            ),
        ]

    def _extras(self) -> list[Button]:
        return [
            Button("Puzzles", "p", self._open_puzzles),
            Button("Lessons", "e", self._open_lessons),
            Button("My games", "m", self._open_games),
            Button("Hall of Fame", "f", self._open_hall),
            Button("Profile", "a", self._open_account),
            Button("Settings", "t", self._open_settings),
        ]

    def top_title(self) -> Text:
        profile = self.services.account.profile
        return [("● ", "good"), (profile.name, "muted")] if profile.id else ""

    def paint(self, canvas: Canvas, area: Region) -> None:
        if area.width >= 3 * TILE_WIDTH + 6 and area.height >= 21:
            self._paint_wide(canvas, area)
        else:
            self._paint_narrow(canvas, area)

    def _paint_wide(self, canvas: Canvas, area: Region) -> None:
        pitch, width = (8, TILE_WIDTH + 6) if area.height >= 32 and area.width >= 100 else (6, TILE_WIDTH)
        y = area.y + (area.height - logo_height(pitch) - TILE_HEIGHT - 8) // 2
        paint_logo(canvas, y, pitch)
        y += logo_height(pitch) + 1
        canvas.text(0, y, "Draw a line. Close a box. Go again.", "muted", area.width, "center")
        columns = [(area.width - 3 * width - 4) // 2 + index * (width + 2) for index in range(3)]
        for x, (button, tone, blurb, _) in zip(columns, self._games(), strict=True):
            paint_menu_tile(canvas, Region(x, y + 2, width, TILE_HEIGHT), button, tone, blurb)
        for index, button in enumerate(self._extras()):
            button.paint(canvas, columns[index % 3], y + 3 + TILE_HEIGHT + index // 3 * 2, width)

    def _paint_narrow(self, canvas: Canvas, area: Region) -> None:
        width = min(44, area.width - 2)
        x, half = (area.width - width) // 2, (width - 1) // 2
        pitch = 4 if area.height >= 19 and area.width > 34 else 2
        rows = 3 if area.height >= 16 else 2 if area.height >= 13 else 1
        y = area.y + max(0, (area.height - logo_height(pitch) - 3 * rows - 3) // 2)
        paint_logo(canvas, y, pitch)
        y += logo_height(pitch) + 1
        for button, tone, _, blurb in self._games():
            paint_menu_row(canvas, Region(x, y, width, min(2, rows)), button, tone, blurb)
            y += rows
        for index, button in enumerate(self._extras()):
            button.paint(canvas, x + index % 2 * (width - half), y + index // 2, half)

    def _open_streak(self) -> None:
        from dots_tui.ui.screens.streak import StreakScreen

        self.dots.open_page(StreakScreen())

    def _open_classic(self, destination: Destination | None = None) -> None:
        from dots_tui.ui.screens.classic import ClassicScreen

        self.dots.open_page(ClassicScreen(destination))

    def _open_online(self) -> None:
        from dots_tui.ui.online.hosting import HostingScreen
        from dots_tui.ui.online.lobby import LobbyScreen

        online = self.services.online
        self.dots.open_page(LobbyScreen() if online else HostingScreen())
        if online and online.inbox.playing:
            self._open_watch(online.inbox.game_id or 0)

    def _open_room(self, code: str) -> None:
        from dots_tui.play.online.terms import Terms
        from dots_tui.ui.online.waiting import WaitingScreen

        self.dots.open_page(WaitingScreen(lambda online: online.room(code, Terms())))

    def _open_watch(self, game_id: int) -> None:
        from dots_tui.ui.online.live import LiveScreen

        self.dots.open_page(LiveScreen(game_id))

    def _open_puzzles(self, daily: bool = False) -> None:
        from dots_tui.ui.learn.puzzles import PuzzleScreen, PuzzlesScreen

        self.dots.open_page(PuzzleScreen.daily() if daily else PuzzlesScreen())

    def _open_lessons(self) -> None:
        from dots_tui.ui.learn.lessons import LessonsScreen

        self.dots.open_page(LessonsScreen())

    def _open_games(self) -> None:
        from dots_tui.ui.learn.games import GamesScreen

        self.dots.open_page(GamesScreen())

    def _open_hall(self) -> None:
        from dots_tui.ui.screens.hall import HallScreen

        self.dots.open_page(HallScreen())

    def _open_account(self) -> None:
        from dots_tui.ui.screens.account import AccountScreen

        self.dots.open_page(AccountScreen())

    def _open_settings(self) -> None:
        from dots_tui.ui.screens.settings import SettingsScreen

        self.dots.open_page(SettingsScreen())
