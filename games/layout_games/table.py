"""Plays many games of a game with a layout, and names what they measure."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from parlour.games.compiler import Seats
from parlour.games.contract import (
    CHANCE,
    Ints,
    Moves,
    Round,
    Rules,
    Solving,
    Table,
    all_deals,
    as_columns,
)
from parlour.games.layout_games.engine import Setup, play_games
from parlour.games.layout_games.exact import endings
from parlour.games.layout_games.policies import policy_of
from parlour.games.layout_games.reporting import MILLION, PAYOFF
from parlour.games.trees import (
    NONE,
    Floats,
    deal_weights,
    model_of,
    own_chances,
    payoffs_by_deal,
)

_MOVE_COLUMNS = ("game_index", "turn", "seat", "player", "infoset", "action", "payoff")


class LayoutTable(Table):
    def __init__(self, solving: Solving[Any], rules: Rules, key: int, seats: Seats) -> None:
        self._solving, self._rules, self._key, self._seats = solving, rules, key, seats
        self._model = model_of(solving, rules)

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        payoffs, log = np.zeros((count, self._model.players)), self._empty_log()
        self._seats.engine(play_games)(self._setup, first, payoffs, log, cursor)
        return self._metrics(payoffs)

    def exact(self) -> dict[str, dict[int, float]]:
        chances: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for first_seat in range(self._model.players):
            for chance, paid in endings(self._setup, first_seat):
                for metric, values in self._metrics(paid[chance > 0]).items():
                    distinct, places = np.unique(values, return_inverse=True)
                    totals = np.bincount(places, chance[chance > 0]) / self._model.players
                    for value, total in zip(distinct.tolist(), totals.tolist(), strict=True):
                        chances[metric][value] += total
        return chances

    def moves(self, games: Ints, cursor: Ints) -> Moves:
        rows, players = [], self._model.players
        payoffs = np.zeros((len(games), players))
        for game, paid in zip(games.tolist(), payoffs, strict=True):
            played = self.round_of(game, cursor)
            paid[:] = np.roll(played.payoffs, game)
            picks = [
                (Round(played.layout, played.deal[:n]), played.hand(n)) for n in range(players)
            ]
            steps = [*(picks if played.layout.chosen else ()), *played.steps]
            for turn, (before, action) in enumerate(steps):
                seat = (game + before.player) % players
                mover = (
                    (seat, before.player, before.infoset, action, paid[seat])
                    if before.player != CHANCE
                    else None
                )
                rows.append((game, turn, *(mover or (None, None, None, action, None))))
        return Moves({PAYOFF: self._metrics(payoffs)[PAYOFF]}, as_columns(_MOVE_COLUMNS, rows))

    def round_of(self, game: int, cursor: Ints) -> Round:
        """A game, played to its end."""
        log = self._empty_log()
        play_games(self._setup, game, np.zeros((1, self._model.players)), log, cursor)
        played = Round(self._model.layout, tuple(self._setup.deals[log[0]].tolist()))
        for move in log[1:][log[1:] != NONE].tolist():
            played = played.after(self._model.positions.names[move])
        return played

    def _empty_log(self) -> Ints:
        return np.full(len(self._model.positions.mover) + 1, NONE)

    def _metrics(self, payoffs: Floats) -> dict[str, Ints]:
        """Each strategy's payoff a seat. A later strategy's is named by its first seat."""
        names = np.array([player.name for player in self._seats.players])
        means = {
            f"{PAYOFF}{f'_{seat}' if seat else ''}": payoffs[:, names == name].mean(axis=1)
            for seat, name in enumerate(names)
            if name not in names[:seat]
        }
        return {name: np.rint(MILLION * own).astype(np.int64) for name, own in means.items()}

    @cached_property
    def _setup(self) -> Setup:
        policies = [policy_of(self._solving, self._rules, each) for each in self._seats.players]
        return _setup_of(self._solving, self._rules)._replace(
            key=self._key, policies=np.array(policies)
        )


@lru_cache(maxsize=2)
def _setup_of(solving: Solving[Any], rules: Rules) -> Setup:
    model = model_of(solving, rules)
    layout, positions, deals = model.layout, model.positions, np.array(all_deals(model.layout))
    lucks = np.ones((1, len(deals))) if layout.by_total else np.array(positions.lucks)
    dealt = np.zeros(0) if layout.chosen else own_chances(layout) * deal_weights(layout)
    return Setup(
        key=0,
        nodes=model.tree.nodes.view(np.recarray),
        then=positions.then,
        skip=positions.skip,
        stake=positions.stake,
        luck_after=positions.luck_after,
        lucks=lucks,
        payoffs=payoffs_by_deal(layout, positions),
        deals=deals,
        dealt_by=np.cumsum(dealt),
        policies=np.zeros((0, 0)),
    )
