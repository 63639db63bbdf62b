"""How people write lines, sizes and boards."""

from dots_tui.notation.diagram import diagram
from dots_tui.notation.lines import line_name, parse_line, play_named, square_name
from dots_tui.notation.positions import describe_size, parse_size, parse_start, start_in_full, start_name

__all__ = [
    "describe_size",
    "diagram",
    "line_name",
    "parse_line",
    "parse_size",
    "parse_start",
    "play_named",
    "square_name",
    "start_in_full",
    "start_name",
]
