"""Which target the arrow keys and Tab move to."""

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Canvas, Target

STEPS = {
    **dict.fromkeys(("left", "h"), (-1, 0)),
    **dict.fromkeys(("right", "l"), (1, 0)),
    **dict.fromkeys(("up", "k"), (0, -1)),
    **dict.fromkeys(("down", "j"), (0, 1)),
}


def focused(canvas: Canvas) -> Target | None:
    return next((t for t in canvas.targets if t.focus_id and t.focus_id == canvas.focus_id), None)


def focus_after(canvas: Canvas, key: str) -> str | None:
    targets, current = [target for target in canvas.targets if target.focus_id], focused(canvas)
    if not targets or key not in (*STEPS, "tab", "shift+tab"):
        return canvas.focus_id
    if current is None:
        return next((target for target in targets if target.tappable), targets[0]).focus_id
    if key not in STEPS:
        return targets[(targets.index(current) + (1 if key == "tab" else -1)) % len(targets)].focus_id
    ahead = [(far, t.focus_id) for t in targets if (far := _distance(current.region, t.region, *STEPS[key]))]
    return min(ahead)[1] if ahead else current.focus_id


def _distance(start: Region, end: Region, across: int, down: int) -> tuple[int, int] | None:
    """None unless `end` lies that way."""
    if across:
        far = (end.x - start.x) * across
        return (far, 0) if far > 0 and end.y == start.y else None
    far = (end.y - start.y) * down
    return (far, abs(end.x - start.x)) if far > 0 else None
