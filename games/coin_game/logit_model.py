"""The coin game as the logit solver sees it: what each hand is worth, and any one turn."""

from collections.abc import Sequence

import numpy as np

from parlour.games.coin_game.logit_guesses import Floats, Guessing, chance_of_guess, follow
from parlour.games.coin_game.logit_guesses import guessing_for, hear_guess, work_out_turn
from parlour.games.compiler import borrowing, kernel
from parlour.games.contract import HandValues, Ints, LogitModel, LogitPolicy, LogitTurn


class CoinLogitModel(LogitModel):
    def hand_values(self, policy: LogitPolicy, least: float, *, smooth: bool) -> HandValues:
        followed, best = np.zeros((2, *policy.hand_chances.shape))
        return HandValues(followed, best, _walk(*policy, least, smooth, followed, best))

    def turn(self, policy: LogitPolicy, history: Sequence[str]) -> LogitTurn:
        chances, others = _turn(*policy, np.array(history, np.int64))
        hands, totals = chances.shape
        beliefs = np.zeros((hands, totals))
        for hand in range(hands):
            beliefs[hand, hand:] = others[: totals - hand]
        free = [total for total in range(totals) if str(total) not in history]
        return LogitTurn(list(map(str, free)), chances[:, free], beliefs[:, free], beliefs)


@kernel
def _turn(hand_chances: Floats, temperature: float, guesses: Ints) -> tuple[Floats, Floats]:
    line = guessing_for(hand_chances, temperature)
    follow(line, guesses)
    return line.chances[len(guesses)], line.others[len(guesses)]


@kernel
def _walk(
    hand_chances: Floats,
    temperature: float,
    least: float,
    smooth: bool,
    followed: Floats,
    best: Floats,
) -> float:
    line, players = guessing_for(hand_chances, temperature), len(hand_chances)
    reach, guesses = np.ones(players), np.full(players, -1)
    seat, left_out = 0, 0.0
    while seat >= 0:
        if guesses[seat] < 0:
            work_out_turn(line, seat)
            _add_values(line, seat, reach[seat], followed, best)
        guesses[seat] += 1
        guess = guesses[seat]
        if seat == players - 1 or guess == len(line.is_taken):
            seat -= 1
            if seat >= 0:
                line.is_taken[guesses[seat]] = False
        elif not line.is_taken[guess]:
            chance = reach[seat] * chance_of_guess(line, seat, guess)
            if chance <= least:
                left_out += chance * (players - 1 - seat)
                continue
            hear_guess(line, seat, guess)
            seat += 1
            reach[seat], guesses[seat] = (chance - least) ** 2 / chance if smooth else chance, -1
    return left_out


@borrowing
def _add_values(line: Guessing, seat: int, reach: float, followed: Floats, best: Floats) -> None:
    _, hands, totals = line.chances.shape
    for hand in range(hands):
        value = most = 0.0
        for held in range(totals - hands + 1):
            value += line.chances[seat, hand, hand + held] * line.others[seat, held]
            if not line.is_taken[hand + held]:
                most = max(most, line.others[seat, held])
        followed[seat, hand] += reach * value
        best[seat, hand] += reach * most
