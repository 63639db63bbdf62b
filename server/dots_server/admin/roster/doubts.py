"""What was read as a name but may be none. Each refusal says how the host can vouch for it."""

import re
from string import digits

from dots_server.admin.roster.cells import LIST_MARK, SUFFIX, is_text, words
from dots_server.admin.roster.headings import PUPIL
from dots_server.admin.roster.non_pupils import CLASS_OR_DATE, PARTICLES, may_be_label
from dots_server.admin.roster.sheet import Sheet, bad_list
from dots_server.admin.roster.table import Table, filled, picked, shown

Names = dict[int, str]
"""By line number."""

_MORE_THAN_A_NAME = re.compile(
    r"(\(..+\)| .* \(.\)| \[\w+\]|[*?!_…✓✔]|\.\.|[^\W\d]{5}\.)$"  # A remark or a mark after it.
    r"| [-–—] |\w\w/\w\w|^'.*'$|( \S+){7}"
    r"|\b\w?\d{3}|\d[/.-]\d|\b\w?\d\S* \D| .* \d+\D"  # But "Sam Lee 2" and "Emma 7B" tell namesakes apart.
)
_LETTERED = re.compile(r"A\. .*\nB\. |I\. .*\nII\. ", re.IGNORECASE)
"""A list's marks, or initials."""
_SUMMARY = re.compile(r"max|min|sum|avg", re.IGNORECASE)
_FEWEST_FOR_A_PATTERN = 4


def check_names(sheet: Sheet, table: Table, columns: list[int], names: Names) -> None:
    numbers = ",".join(str(index + 1) for index in columns)
    vouch = f"add --columns {numbers}" if table.header else "put Name above the names, and add --columns Name"
    unlike = _unlike_pupils(table, columns, names) if table.header else _unlike_names(sheet, names)
    if unlike := unlike + _summaries(table, names):
        line = min(unlike)
        raise bad_list(
            f"Line {line}, {shown(table.rows[line])}, may not be a pupil. Remove it. To keep it, {vouch}."
        )
    for line in names:  # As below a surname that is merged over two siblings.
        if len(columns) > 1 and not picked(table.rows[line], [min(columns)]) and " " not in names[line]:
            raise bad_list(
                f"Line {line}, {shown([names[line]])}, may be half a name. Complete it, or {vouch}."
            )
    if line := _with_a_remark(names):
        doubt = "To keep it whole"
    elif _LETTERED.match("\n".join(names.values())):
        line, doubt = min(names), "If that is an initial"
    elif (table.has_typed_commas or not table.header) and (line := _doubtful_comma(table, names)):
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


def _unlike_names(sheet: Sheet, names: Names) -> list[int]:
    """Without a header, only a title's words, its place and its looks tell it from a name."""
    top, *below = names
    unlike = [line for line, name in names.items() if may_be_label(name) or re.fullmatch("[A-Z]", name)]
    dated = {line for line, name in names.items() if CLASS_OR_DATE.search(name)}
    if dated <= {top, max(names)} and len(dated) < len(names):
        unlike += dated
    marked = {line for line in names if LIST_MARK.match(" ".join(filled(sheet.rows[line])).strip())}
    if 2 * len(marked) > len(names):  # A heading above numbered names has no number.
        unlike += [line for line in names.keys() - marked if line < max(marked)]
    if len(below) > 1 and _stands_out(names[top], [names[line] for line in below]):
        unlike.append(top)
    alone = {line for line in names if line - 1 not in sheet.rows and line + 1 not in sheet.rows}
    if len(names) >= _FEWEST_FOR_A_PATTERN and alone <= {top, max(names)}:
        unlike += [line for line in alone if line == top or " " not in names[line]]
    text = {line: " ".join(cells).strip(" :").casefold() for line, cells in sheet.rows.items()}
    if re.fullmatch(r"[=-]{3,}", text.get(top + 1, "")):
        unlike.append(top)
    return unlike + [line for line in names if text.get(line - 1) in ("teachers", "staff")]


def _stands_out(first: str, others: list[str]) -> bool:
    """As one word above whole names, as capitals above small letters, or with no comma above "Last, First"."""
    return (
        (" " not in first and first.lower() != first and all(re.search(r" \w\w", one) for one in others))
        or (first.isupper() and len(first) > 3 and not any(map(str.isupper, others)))
        or ("," not in first and all("," in one for one in others))
    )


def _summaries(table: Table, names: Names) -> list[int]:
    """Max is a pupil, except with figures beside him, below whole names."""
    last_whole = max((line for line, name in names.items() if " " in name), default=max(names))
    below = [line for line in names if line > last_whole]
    is_summary = all(
        _SUMMARY.fullmatch(names[line]) and not all(map(is_text, filled(table.rows[line])[1:]))
        for line in below
    )
    return below if is_summary else []


def _with_a_remark(names: Names) -> int:
    """Its line, or 0."""
    if len({name.rstrip(digits) for name in names.values()}) == 1 < len({*names.values()}):
        return 0  # Pupil 101, Pupil 102
    whole = {line: name for line, name in names.items() if " " in name}
    scored = [line for line, name in whole.items() if re.search(r" .* \d+$", name)]
    remarks = [line for line, name in whole.items() if _MORE_THAN_A_NAME.search(name)]
    if len(names) == 1:  # A whole list may be on one line.
        remarks += [line for line, name in whole.items() if len({*name.split()} - PARTICLES) > 4]
    return min(remarks + (scored if 2 * len(scored) > len(names) > 1 else []), default=0)


def _doubtful_comma(table: Table, names: Names) -> int:
    """Its line, or 0. Besides "Last, First" a comma may part two pupils, or a pupil and a remark."""
    bare = {line: SUFFIX.sub("", name) for line, name in names.items()}
    parted = {line: [*map(str.strip, name.split(","))] for line, name in bare.items() if "," in name}
    firsts = [first for _, first in parted.values()]
    is_long = len(parted) >= _FEWEST_FOR_A_PATTERN
    if is_long and len(set(firsts)) < min(5, len(firsts) * 2 / 3, len({last for last, _ in parted.values()})):
        return min(parted)  # Houses or teams.
    # Whole classes have two surnames, but two pupils on a line would both have two words.
    has_two_surnames = (is_long and 2 * sum(" " not in one for one in firsts) > len(firsts)) or any(
        "apellidos" in words(cell) for cell in table.header
    )
    odd = [
        line for line, (last, first) in parted.items() if not _is_last_first(last, first, has_two_surnames)
    ]
    first_names = sum(not re.search("[ ,]", name) for name in bare.values())
    return (odd or [*parted])[0] if parted and 2 * len(odd) + first_names > len(parted) else 0


def _is_last_first(last: str, first: str, has_two_surnames: bool) -> bool:
    surnames = [word for word in last.split() if word.casefold() not in PARTICLES]
    return (
        len(surnames) <= 1 + has_two_surnames
        and not re.fullmatch("[A-Z]?", first)
        and (last.islower() or not first.islower())
    )
