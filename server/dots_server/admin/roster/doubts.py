"""What was read as a name but may be none. Each refusal says how the host can vouch for it."""

import re

from dots_server.admin.roster.cells import SUFFIX, words
from dots_server.admin.roster.headings import PUPIL
from dots_server.admin.roster.non_pupils import CLASS_OR_DATE, PARTICLES, may_be_label
from dots_server.admin.roster.sheet import bad_list
from dots_server.admin.roster.table import Table, filled, picked, shown

Names = dict[int, str]
"""By line number."""

_REMARK_AFTER = re.compile(r"\(\D*\)$| [-–—] |\d{3}|\d[/.-]\d|( \S+){7}")
_LETTERED = re.compile(r"A\. .*\nB\. |I\. .*\nII\. ")
"""A list's marks, or initials."""


def check_names(table: Table, columns: list[int], names: Names) -> None:
    numbers = ",".join(str(index + 1) for index in columns)
    vouch = f"add --columns {numbers}" if table.header else "put Name above the names, and add --columns Name"
    if unlike := _unlike_pupils(table, columns, names) if table.header else _unlike_names(table, names):
        line = min(unlike)
        raise bad_list(
            f"Line {line}, {shown(table.rows[line])}, may not be a pupil. Remove it. To keep it, {vouch}."
        )
    if line := next((line for line, name in names.items() if " " in name and _REMARK_AFTER.search(name)), 0):
        doubt = "To keep it whole"
    elif _LETTERED.match("\n".join(names.values())):
        line, doubt = min(names), "If that is an initial"
    elif (table.has_typed_commas or not table.header) and (line := _doubtful_comma(names)):
        doubt = 'If that is "Last, First"'
    else:
        return
    raise bad_list(
        f"Line {line}, {shown([names[line]])}, may hold more than a name. "
        f"Put just one name on each line. {doubt}, {vouch}."
    )


def _unlike_pupils(table: Table, columns: list[int], names: Names) -> list[int]:
    """Under a header: another role than the pupils', or a title's words where others have an ID."""
    roles = {line: set(words(" ".join(picked(table.rows[line], table.headed("role"))))) for line in names}
    has_pupils = any(role & PUPIL - {"attendee", "member"} for role in roles.values())
    unlike = [line for line, role in roles.items() if has_pupils and role and not role & PUPIL]
    identified = {line for line in names if picked(table.rows[line], table.headed("identity"))}
    for line in names.keys() - identified:
        name, cells = names[line], table.rows[line]
        is_alone = len(filled(cells)) == 1
        is_half = len(picked(cells, columns)) == 1 < len(columns) and not (is_alone and " " in name)
        if (may_be_label(name) and (identified or is_alone)) or (is_half and identified):
            unlike.append(line)
    return unlike


def _unlike_names(table: Table, names: Names) -> list[int]:
    """Without a header, only a title's words and its place tell it from a name."""
    top, *below = names
    unlike = [line for line, name in names.items() if may_be_label(name)]
    dated = {line for line, name in names.items() if CLASS_OR_DATE.search(name)}
    if dated <= {top, max(names)} and len(dated) < len(names):
        unlike += dated
    if len(below) > 1 and all((" " in names[line]) != (" " in names[top]) for line in below):
        is_set_off = below[0] > top + 1 and below[1] == below[0] + 1
        if (
            is_set_off
            or " " not in names[top]
            or all(len(table.rows[line]) > len(table.rows[top]) for line in below)
        ):
            unlike.append(top)
    return unlike


def _doubtful_comma(names: Names) -> int:
    """Its line, or 0. Besides "Last, First" a comma may part two pupils, or a pupil and a remark."""
    bare = {line: SUFFIX.sub("", name) for line, name in names.items()}
    commas = [line for line, name in bare.items() if "," in name]
    odd = [line for line in commas if not _is_last_first(bare[line])]
    first_names = sum(not re.search("[ ,]", name) for name in bare.values())
    return (odd or commas)[0] if commas and 2 * len(odd) + first_names > len(commas) else 0


def _is_last_first(name: str) -> bool:
    last, first = map(str.strip, name.split(","))
    surnames = [word for word in last.split() if word.casefold() not in PARTICLES]
    return len(surnames) <= 1 and len(first) > 1 and (last.islower() or not first.islower())
