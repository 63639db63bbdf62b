"""Time controls, and the pair of clocks in a live game."""

import re
from dataclasses import dataclass, replace

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed

MAX_MINUTES = 180
MAX_INCREMENT_SECONDS = 180
MAX_DAYS = 14
DAY_MS = 86_400_000
LEFT_BY_TAKEBACK_MS = 5000

_NUMBER = r"([0-9]{1,6}(?:[.,][0-9]{0,9})?|[.,][0-9]{1,9}|[0-9]{1,3}/[1-9][0-9]{0,2})"
_TIME_CONTROL = re.compile(rf"{_NUMBER}(?:\+{_NUMBER})?")
_DAYS = re.compile(r"([0-9]{1,3})d(?:ays?)?")


@dataclass(frozen=True)
class TimeControl:
    base_ms: int
    increment_ms: int

    @property
    def days(self) -> int:
        """For each turn of a correspondence game. A live game has 0."""
        return self.base_ms // DAY_MS

    def __str__(self) -> str:
        if self.days:
            return f"{self.days}d"
        return f"{round(self.base_ms / 60_000, 4):g}+{self.increment_ms / 1000:g}"


def parse_clock(text: str) -> TimeControl | None:
    """Reads `none`; minutes plus seconds: `5+3`, `0.5+0`, `1/2+1`, `10`; or days for each turn: `3d`."""
    typed = squeezed(text).replace("⁄", "/")
    if typed == "none":
        return None
    if (match := _DAYS.fullmatch(typed)) and 1 <= int(match[1]) <= MAX_DAYS:
        return TimeControl(int(match[1]) * DAY_MS, 0)
    if match := _TIME_CONTROL.fullmatch(typed):
        control = TimeControl(round(_number(match[1]) * 60_000), round(_number(match[2] or "0") * 1000))
        if (
            0 < control.base_ms <= MAX_MINUTES * 60_000
            and control.increment_ms <= MAX_INCREMENT_SECONDS * 1000
        ):
            return control
    raise Refused(
        "bad-clock",
        f"{quoted(text.strip())} is not a clock. Give none; minutes (up to {MAX_MINUTES}) "
        f"plus seconds a turn (up to {MAX_INCREMENT_SECONDS}), like 5+3; or days a turn (up to {MAX_DAYS}), like 3d.",
    )


def _number(text: str) -> float:
    top, _, bottom = text.replace(",", ".").partition("/")
    return float(top) / float(bottom or 1)


def clock_face(ms: int, by_days: bool = False) -> str:
    """Rounded up, so that it shows zero only once the time has run out. Correspondence shows no seconds."""
    if ms <= MAX_MINUTES * 60_000 and not by_days:
        return "{}:{:02}".format(*divmod(-(-ms // 1000), 60))
    hours, minutes = divmod(-(-ms // 60_000), 60)
    return f"{hours // 24}d {hours % 24}h" if hours >= 24 else f"{hours}h {minutes:02}m"


@dataclass(frozen=True)
class Clocks:
    control: TimeControl
    banks_ms: tuple[int, int]
    """Each player's time as it stood at `since`."""
    since: float

    def left_ms(self, mover: int | None, now: float, held_until: float = 0.0) -> tuple[int, int]:
        spent = max(0, round((now - max(self.since, held_until)) * 1000))
        first, second = self.banks_ms
        return max(0, first - spent * (mover == 1)), max(0, second - spent * (mover == 2))

    def charged(self, mover: int, now: float, held_until: float = 0.0) -> "Clocks":
        return replace(self, banks_ms=self.left_ms(mover, now, held_until), since=max(now, self.since))

    def running_from(self, now: float) -> "Clocks":
        """The time since they were charged is nobody's."""
        return replace(self, since=max(now, self.since))

    def taken_back(self, player: int) -> "Clocks":
        """Without the increment of one turn. If that is spent already, the takeback must not lose the game."""
        banks = [*self.banks_ms]
        bank = banks[player - 1]
        banks[player - 1] = max(bank - self.control.increment_ms, min(bank, LEFT_BY_TAKEBACK_MS))
        return replace(self, banks_ms=(banks[0], banks[1]))

    def incremented(self, player: int) -> "Clocks":
        """After that player's turn."""
        if self.control.days:
            return replace(self, banks_ms=(self.control.base_ms, self.control.base_ms))
        first, second = self.banks_ms
        extra = self.control.increment_ms
        return replace(self, banks_ms=(first + extra * (player == 1), second + extra * (player == 2)))
