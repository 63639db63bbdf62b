"""The teacher's page, step by step."""

from tests.support.live import draw_lines
from tests.support.roster import with_code


async def test_from_the_list_to_the_results_though_a_pupil_is_deleted_in_play(serve, enrol, host):
    port, visit = await serve(members_only=True)
    codes = await enrol("Teacher", "=1+1", "Zoë", "Bob", "Rude")
    teacher, *pupils = [await with_code(port, code) for code in codes.values()]
    await teacher.ask("tournament new cup swiss 1 2x2 10+0", type="tournament")
    for pupil in pupils:
        await pupil.ask("tournament join cup", type="tournament")
    await teacher.ask("tournament start cup", type="tournament")
    states = {pupil: await pupil.next(type="state") for pupil in pupils}
    assert "Resigned 1 game" in (await host("delete-player", "Rude")).out
    others = [pupil for pupil in pupils if states[pupil]["id"] != states[pupils[-1]]["id"]]
    await draw_lines(states[others[0]], sorted(others, key=lambda pupil: states[pupil]["you"]))
    while (await teacher.ask("tournament show cup", type="tournament"))["status"] != "over":
        pass

    projector = await visit()
    assert (await projector.get("/standings/cup.csv"))[0] == 403
    await projector.post(f"/join/{codes['Teacher']}")
    _, results = await projector.get("/standings/cup.csv")
    assert "'=1+1" in results and "Zoë" in results and "Rude" not in results
    assert (await projector.get("/standings/none"))[0] == 404
    for client in (teacher, *pupils):
        client.drop()
