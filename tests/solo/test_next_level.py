import pytest

from dots_tui.solo.classic import Suggestion
from tests.support.history import ended_classic


@pytest.mark.parametrize(
    ("history", "suggested"),
    [
        ("hard+ hard+ hard+", Suggestion("club", harder=True)),
        ("club+ club- club- club- club-", Suggestion("hard", harder=False)),
        ("club+ friend- club+ club+", Suggestion("veteran", harder=True)),
        ("hard+ hard+", None),
        ("hard+ hard+ hard- hard+", None),
        ("hard- hard= hard- hard-", None),
        ("hard= hard= hard=", None),
        ("hard+ hard+ easy+ hard+", None),
        ("hard+ hard+ hard+ friend+", None),
        ("expert+ expert+ expert+", None),
        ("easy- easy- easy-", None),
    ],
)
async def test_three_alike_in_a_row_suggest_the_next_level(services, history, suggested):
    await ended_classic(services, history)
    assert await (await services.classic()).suggestion() == suggested
