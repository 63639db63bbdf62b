"""Which lessons and puzzles a player has finished."""

from dots_tui.play.services import Services


async def completed(services: Services) -> set[str]:
    player_id = await services.account.sign_in()
    return await services.backend.store.read(lambda tx: tx.study.completed(player_id))


async def complete(services: Services, item: str) -> None:
    player_id = await services.account.sign_in()
    await services.backend.store.write(lambda tx: tx.study.complete(player_id, item))
