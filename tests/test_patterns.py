"""Before Python 3.11.5, as on Debian 12, `(?:…)*+` keeps what its last, failed repeat had read. `(?>…)*+` does not."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?<!\()\)([*+?]|\{+[\d,]+\}+)\+")


def openings(line):
    """How each group that repeats possessively begins."""
    for end in POSSESSIVE_GROUP.finditer(line):
        before = line[: end.start() + 1]
        starts = [at for at, char in enumerate(before) if char == "("]
        start = max(at for at in starts if before.count("(", at) == before.count(")", at))
        yield line[start : start + 3]


def test_a_group_that_repeats_possessively_is_atomic():
    assert [*openings("(x(?:a(?=b)){1,9}+)")] == ["(?:"]
    files = [*ROOT.glob("dots_tui/**/*.py"), *ROOT.glob("server/**/*.py")]
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    assert [line for line in lines if {*openings(line)} - {"(?>"}] == []
