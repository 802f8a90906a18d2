"""The best response to a bot in one round, as far as a budget of questions can find it.

The tree has the counter's turns. Those that the bot and the best play so far are likeliest to come
to are opened first, by asking the bot about each bid from there. A small round is opened whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from parlour.games.contract import PolicyTree
from parlour.games.liars_dice.rules import CALL, Bid, move_name
from parlour.games.liars_dice.search.bot_replies import Questioner, Reach
from parlour.games.liars_dice.solving import DuelLayout, DuelRules

_MOST_ASKED, _MOST_TURNS, _MOST_OPENED = 3_000_000, 60_000, 2100
_FEW_BIDS = 12
_GROWTH = 0.3
_LEAST_PRIORITY = 1e-9
_LEAST_CHANCE, _NEARLY_AS_GOOD = 0.01, 0.15
"""The counter is taken to make any bid this often, and one within this of the best far more."""
_TRUE_BID = 0.1
"""What a true bid is taken to be worth, until the bot has been asked about it."""
_HOPELESS = 0.01
"""A bid that is true less often than this is tried only if it is the lowest on its face."""


@dataclass(eq=False, slots=True)
class _Turn:
    bids: tuple[Bid, ...]
    reach: Reach
    """The chance that the bot holds each hand and bids this way."""
    values: Reach
    """For each of the counter's hands, weighed by that."""
    raises: dict[Bid, _Raise] | None = None
    """None until the turn is opened."""


@dataclass(eq=False, slots=True)
class _Raise:
    called: Reach
    """What the counter gets from the hands with which the bot calls."""
    turns: list[_Turn]
    values: Reach = field(init=False)


class CounterSearch:
    def __init__(self, rules: DuelRules, player: int, questioner: Questioner) -> None:
        layout = DuelLayout(rules)
        self._rules, self._player, self._questioner = rules, player, questioner
        self._bids = [Bid(*bid) for bid in rules.bids]
        self._places = {bid: place for place, bid in enumerate(self._bids)}
        self._dealt, self._theirs = (
            (np.array(weights) / sum(weights)).astype(np.float32)
            for weights in map(layout.weights, (player, 1 - player))
        )
        mine, theirs = (
            np.array([layout.matches[face][side] for face in layout.matches])
            for side in (player, 1 - player)
        )
        levels = int(theirs.max()) + 2
        reaches_level = theirs[:, None, :] >= np.arange(levels)[:, None]
        self._at_least = reaches_level.reshape(-1, theirs.shape[1]).T.astype(np.float32)
        """[the bot's hand, face and level]"""
        self._needs = {
            bid: (bid.face - 1) * levels + np.clip(bid.quantity - mine[bid.face - 1], 0, levels - 1)
            for bid in self._bids
        }
        """For each of the counter's hands, the column of that which makes a bid true."""
        self._lowest = {last: self._lowest_on_each_face(last) for last in (CALL, *self._bids)}
        self._turns = self._opened = 0
        self._is_small = len(self._bids) <= _FEW_BIDS
        self.is_exact = False
        """Whether it has opened the whole round, against a bot that is predictable."""

    def run(self) -> PolicyTree:
        if self._player == 0:
            start = [self._turn((), self._theirs)]
        else:
            start = self._raise((), self._theirs).turns
        while not self._is_spent:
            waiting = [each for turn in start for each in self._unopened(turn, self._dealt)]
            waiting.sort(key=lambda each: -each[0])
            if not waiting:
                self.is_exact = self._is_small and self._questioner.is_predictable
                break
            for _, turn, own in waiting[: 1 + int(_GROWTH * self._opened)]:
                if not self._is_spent:
                    self._open(turn, own)
            for turn in start:
                self._back_up(turn)
        return self._policy(start)

    @property
    def _is_spent(self) -> bool:
        is_large = self._turns > _MOST_TURNS or self._opened > _MOST_OPENED
        return is_large or self._questioner.asked > _MOST_ASKED * self._questioner.share_of_budget

    def _raises_of(self, last: Bid) -> list[Bid]:
        if last == CALL:
            return [bid for bid in self._bids if self._rules.may_open_on(bid.face)]
        return self._bids[self._places[last] + 1 :]

    def _lowest_on_each_face(self, last: Bid) -> list[Bid]:
        return list({bid.face: bid for bid in reversed(self._raises_of(last))}.values())

    def _options(self, turn: _Turn) -> dict[Bid, Reach]:
        """What each move is worth: by the bot's replies if the turn is opened, else by a guess."""
        tails, mass = turn.reach @ self._at_least, turn.reach.sum()
        last = turn.bids[-1] if turn.bids else CALL
        options = {CALL: mass - 2 * tails[self._needs[last]]} if turn.bids else {}
        if turn.raises is not None:
            return options | {bid: each.values for bid, each in turn.raises.items()}
        guessed = ((1 + _TRUE_BID) * tails - mass).astype(np.float32)
        return options | {bid: guessed[self._needs[bid]] for bid in self._lowest[last]}

    def _turn(self, bids: tuple[Bid, ...], reach: Reach) -> _Turn:
        self._turns += 1
        turn = _Turn(bids, reach, reach)
        turn.values = np.max(list(self._options(turn).values()), axis=0)
        return turn

    def _raise(self, bids: tuple[Bid, ...], reach: Reach) -> _Raise:
        replies = self._questioner.replies(bids, reach)
        called = np.zeros(len(self._dealt), np.float32)
        if (calling := replies.pop(CALL, None)) is not None:
            called = 2 * (calling @ self._at_least)[self._needs[bids[-1]]] - calling.sum()
        return _Raise(called, [self._turn((*bids, bid), part) for bid, part in replies.items()])

    def _open(self, turn: _Turn, own: Reach) -> None:
        self._opened += 1
        last, always_called = turn.bids[-1] if turn.bids else CALL, set()
        true = turn.reach @ self._at_least / turn.reach.sum()
        turn.raises = {}
        for bid in self._raises_of(last):
            is_hopeless = true[self._needs[bid]] @ own < _HOPELESS * own.sum()
            is_needed = bid in self._lowest[last] or self._is_small
            if is_needed or not (is_hopeless or bid.face in always_called):
                turn.raises[bid] = self._raise((*turn.bids, bid), turn.reach)
                if not turn.raises[bid].turns:
                    always_called.add(bid.face)

    def _back_up(self, turn: _Turn) -> Reach:
        if turn.raises is not None:
            for each in turn.raises.values():
                each.values = sum(map(self._back_up, each.turns), each.called)
            turn.values = np.max(list(self._options(turn).values()), axis=0)
        return turn.values

    def _unopened(self, turn: _Turn, own: Reach) -> Iterator[tuple[float, _Turn, Reach]]:
        """The turns from here on that are worth opening, with the counter's reach of each."""
        mass = float(turn.reach.sum())
        if turn.raises is None:
            priority = mass * float(own.sum())
            is_likely = self._is_small or priority > _LEAST_PRIORITY
            if is_likely and (not turn.bids or self._lowest[turn.bids[-1]]):
                yield priority, turn, own
            return
        for each in turn.raises.values():
            if each.turns:
                nearness = np.exp((each.values - turn.values) / (_NEARLY_AS_GOOD * mass))
                after = own * np.maximum(nearness, _LEAST_CHANCE)
                for following in each.turns:
                    yield from self._unopened(following, after)

    def _policy(self, start: list[_Turn]) -> PolicyTree:
        parents: list[int] = []
        actions: list[str] = []
        hands: list[np.typing.NDArray[np.intp]] = []

        def add(parent: int, bid: Bid, held: np.typing.NDArray[np.intp]) -> int:
            parents.append(parent)
            actions.append(move_name(bid))
            hands.append(held)
            return len(parents) - 1

        waiting = [(turn, -1, np.arange(len(self._dealt))) for turn in start]
        while waiting:
            turn, parent, held = waiting.pop()
            here = add(parent, turn.bids[-1], held[:0]) if turn.bids else parent
            options = self._options(turn)
            best = np.argmax(list(options.values()), axis=0)[held]
            for number, bid in enumerate(options):
                making = held[best == number]
                # A turn at which every hand calls still gets a bid, so that it has a page.
                if bid != CALL and (len(making) or number == len(options) - 1):
                    made = add(here, bid, making)
                    following = turn.raises[bid].turns if turn.raises and len(making) else []
                    waiting += [(each, made, making) for each in following]
        starts = np.cumsum([0, *map(len, hands)])
        every = np.concatenate([np.zeros(0, np.intp), *hands])
        return PolicyTree(np.array(parents, np.int64), actions, starts, every, np.ones(len(every)))
