"""Two app clients in a live 5x5 game with clocks, who move by arrows and Enter."""

import asyncio

from textual.geometry import Size

from benchmarks.ssh.players import Player
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from dots_tui.ui.board import cursor
from dots_tui.ui.board.plan import side_by_side
from dots_tui.ui.input_queue import REACTION_SECONDS
from tests.support.clients import ENTER, LEFT, RIGHT, TextClient, new_key

BOARD = Board(5, 5)


def painting(slot):
    """What a terminal of 80x24 is sent when that slot changes: a move to its place, under the top bar."""
    plan = side_by_side(Size(80, 23), BOARD, 0)
    x, y = plan.geometry.square(*BOARD.slot_square(slot)).offset + plan.board.offset
    return f"\x1b[{y + 2};{x + 1}H".encode()


class Table:
    async def open(self, servers, room, clock):
        """Text mode sets the terms. The app then returns each player to the game."""
        keys = [new_key(), new_key()]
        self._port, self._key = servers[0].port, keys[0]
        texts = [await TextClient.open(server.port, key) for server, key in zip(servers, keys, strict=True)]
        await texts[0].ask(f"room {room} 5x5 {clock}", type="waiting")
        second = (await texts[1].ask(f"room {room}", type="state"))["you"] == 2
        self._players = [
            await Player.join(server, key=key) for server, key in zip(servers, keys, strict=True)
        ]
        self._players = self._players if second else self._players[::-1]
        await asyncio.sleep(REACTION_SECONDS)
        for text in texts:
            text.drop()
        self.game = Game.of(BOARD)
        self._cursors = [0, 1]
        for slot in (0, 1):  # A typed line puts the cursor in a known place.
            await self._draw(slot, f":{line_name(self.game.board, slot)}{ENTER}")
        return self

    async def move(self, random, pause):
        """Returns the milliseconds from Enter until the line reaches the opponent."""
        side = self.game.turn - 1
        while True:
            await asyncio.sleep(pause * random.uniform(0.5, 1.5))
            if not self.game.is_drawn(self._cursors[side]):
                return await self._draw(self._cursors[side], ENTER)
            key, step = random.choice([(RIGHT, 1), (LEFT, -1)])
            self._cursors[side] = cursor.along(self.game, self._cursors[side], step)
            self._players[side].type(key)

    async def check(self):
        """That the server has the game that was meant."""
        async with await TextClient.open(self._port, self._key) as text:
            state = await text.ask("online", type="state")
        assert state["lines"] == [line_name(self.game.board, slot) for slot in self.game.lines], state

    async def _draw(self, slot, keys):
        mover, opponent = self._players[self.game.turn - 1], self._players[2 - self.game.turn]
        side, self.game = self.game.turn - 1, self.game.play(slot)
        if self.game.boxes_just_closed and cursor.next_box(self.game, slot, 1) is not None:
            self._cursors[side] = cursor.next_box(self.game, slot, 1)
        return await mover.press(keys, opponent.expect(painting(slot)))
