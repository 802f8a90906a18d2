"""A round of any game with a layout, in progress. It needs no tree until a strategy is asked."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from parlour.games.compiler import Player, Seats
from parlour.games.contract import CHANCE, Encoding, Event, GameState, Round, Rules, Solving
from parlour.games.layout_games.encoding import encoding_of
from parlour.games.layout_games.engine import chances_action, players_action
from parlour.games.layout_games.known_rounds import KnownRound, known_round, round_after
from parlour.games.layout_games.policies import chances_at, policy_of
from parlour.games.layout_games.reporting import PAYOFF
from parlour.games.layout_games.table import metrics_of
from parlour.games.streams import deal_stream, luck_stream
from parlour.games.trees import model_of


class LayoutState(GameState):
    """Seats take turns at going first: in game g, player p sits in seat (g + p) mod n."""

    shared = ("rules", "round_rules", "_known", "_solving")

    def __init__(
        self, solving: Solving[Any], rules: Rules, round_: Round, key: int = 0, game_index: int = 0
    ) -> None:
        """`round_` has the deal, and any moves that were made before the state's own."""
        players = len(round_.layout.hands)
        self.rules = self.round_rules = rules
        self._solving = solving
        self._seats = [(game_index + player) % players for player in range(players)]
        self._strategies = [str(seat) for seat in range(players)]
        self._cards, self._luck = deal_stream(key, game_index), luck_stream(key, game_index)
        self._turned_up, self._likelihood = 0, 1.0
        """How many moves chance has made, and the chance of them all."""
        dealt = [self._hand_event(round_, player) for player in range(len(round_.deal))]
        self.opening = [*dealt, *self._go_on_to(known_round(solving, rules, round_))]

    @property
    def round(self) -> Round:
        return self._known.round

    def legal_moves(self) -> list[str]:
        return list(self._known.actions)

    def read(self, text: str) -> str:
        if text in self._known.actions:
            return text
        spelt = next((move for move in self._known.actions if move.lower() == text), None)
        return spelt or self._known.words.move(self.round, self._known.words.read(self.round, text))

    def make_move(self, move: str) -> list[Event]:
        before, action = self.round, self._known.actions[move]
        after = round_after(self._known, action)
        made = {"kind": "move", "seat": self.mover, "action": action}
        event = self._hand_event(after.round, before.player) if before.is_choosing else made
        return [event, *self._go_on_to(after)]

    def view(self, seat: int) -> dict[str, Any]:
        seat = self.check_seat(seat)
        round_, player = self.round, self._seats.index(seat)
        return {
            "seat": seat,
            "player": player,
            "hand": round_.hand(player) if player < len(round_.deal) else None,
            "actions": self._known.names.copy(),
            "shown": self._by_seat(round_.hands) if self.mover is None else None,
        }

    def encoding(self, rules: Rules) -> Encoding:
        return encoding_of(self.round.layout, self._known.words)

    def payoffs(self) -> list[float]:
        self.check_over()
        return self._by_seat(self._known.payoffs)

    def result(self) -> dict[str, int]:
        return {PAYOFF: int(metrics_of(self._strategies, np.array([self.payoffs()]))[PAYOFF][0])}

    def take_seats(self, players: Sequence[Player], people: Collection[int]) -> None:
        self._strategies = [player.name for player in players]

    def redeal(self, seat: int, rng: Random) -> None:
        seat = self.check_seat(seat)
        if not self.round.over:
            redealt = self.round.redealt(self._seats.index(seat), rng)
            self._known = known_round(self._solving, self.round_rules, redealt)
            self._cards, self._luck = rng.getrandbits(63), rng.getrandbits(63)
            self._likelihood, self.opening = 1.0, ()
            for player, (at, hand) in enumerate(self.round.picks[: len(self.history)]):
                self.history[player] = self._seats[player], self._known.words.move(at, hand)

    def ask(self, seats: Seats) -> str:
        rules, solving = self.round_rules, self._solving
        policy = policy_of(solving, rules, seats.players[self._seats[self.round.player]])
        return self.drawn(chances_at(model_of(solving, rules), policy, self.round))

    def drawn(self, chances: Mapping[str, float]) -> str:
        """Gives the move that the mover's luck picks, from the chance of each legal action."""
        round_, mix = self.round, np.array([chances[each] for each in self._known.actions.values()])
        turn = round_.player if round_.is_choosing else len(self._seats) + len(round_.history) + 1
        return self.legal_moves()[players_action(mix, 0, 1, len(mix), self._luck, turn)]

    def move_rows(self) -> list[dict[str, Any]]:
        rows, payoffs = [], self.payoffs()
        for turn, (at, action) in enumerate([*self.round.picks, *self.round.steps]):
            row = dict.fromkeys(["turn", "seat", "player", "infoset", "action", "payoff"])
            if at.player != CHANCE:
                seat = self._seats[at.player]
                row.update(seat=seat, player=at.player, infoset=at.infoset, payoff=payoffs[seat])
            rows.append(row | {"turn": turn, "action": action})
        return rows

    @property
    def seat_count(self) -> int:
        """The rules of a solve need not say how many play, so the layout does."""
        return len(self._seats)

    def _go_on_to(self, known: KnownRound) -> list[Event]:
        """Makes any moves of chance from there, and sets the mover."""
        events: list[Event] = []
        while (player := known.player) == CHANCE:
            odds = [self._likelihood * chance for chance in known.chances.values()]
            self._turned_up += 1
            place = chances_action(odds, len(odds), self._cards, self._turned_up)
            action = list(known.chances)[place]
            events.append({"kind": "chance", "action": action})
            known, self._likelihood = round_after(known, action), odds[place]
        self._known, self.mover = known, None if player is None else self._seats[player]
        if player is None:
            shown = {"seats": list(self._seats), "hands": known.round.hands}
            events.append({"kind": "end", **shown, "payoffs": known.payoffs.copy()})
        return events

    def _hand_event(self, round_: Round, player: int) -> Event:
        seat = self._seats[player]
        return {"kind": "hand", "seat": seat, "hand": round_.hand(player), "seen_by": seat}

    def _by_seat(self, by_player: Sequence[Any]) -> list[Any]:
        return [by_player[self._seats.index(seat)] for seat in range(len(by_player))]
