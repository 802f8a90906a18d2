"""Works out what a round's bids say of each rival's hand, and of the model that they play by.

A player's bids depend on nobody's dice but their own. So each rival is read apart: a model with a
hand weighs as much as it is likely to have made that rival's bids.
"""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import ADDRESSES, Answers, Memory, borrowing, compiled, forget
from parlour.games.compiler import separate_kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.rivals.boards import Board, board_of, moment_of, put_hand
from parlour.games.liars_dice.rivals.fitting import beliefs_about
from parlour.games.liars_dice.rivals.habits import Floats
from parlour.games.liars_dice.rivals.models import MODELS, Knowledge, chances_of_move
from parlour.games.liars_dice.rules import Bid, Moment, View, count_for, dice_of, earlier_bid
from parlour.games.liars_dice.rules import in_game, legal_move, make_move, next_seat, opening_of
from parlour.games.liars_dice.rules import view_at
from parlour.games.liars_dice.solving import OFF_TREE, chance_on, has_solve, page_for
from parlour.games.streams import below, draw

_MOST_HANDS = 462
"""Those of six dice. Where a player can have more different hands, so many are drawn."""
_LEAST_BELIEVED = 0.02
"""A model with less of a rival's weight is left out, which saves most of the time."""
_SAME_FACE, _SLIP = 0.01, 0.001
"""What a known bot's other bid on the same face counts for, and any other move."""


class KnownBot(NamedTuple):
    """A bot that all the rivals play as, in place of the models. With no `movers` there is none."""

    movers: Answers[View, Bid]
    memory: Memory
    asked: int
    """How often it is asked about each bid, over all hands."""
    cursor: Ints


class Reading(NamedTuple):
    """What each rival may be, and may hold."""

    hands: Ints
    """By seat, hand and face."""
    cumulative: Floats
    """By seat, model and hand: the chance of these, or of any model and hand before them."""
    beliefs: Floats
    """By seat, the weights of the models and then of the habits, before this round."""
    at_least: Floats
    """By face and number, the chance that the rivals have so many matches between them."""
    bystanders_at_least: Floats
    """The same, without the next player."""
    is_on_solve: bool
    """Whether a solve knows this turn, and would have made the player's own bids so far."""


@compiled
def no_known_bot() -> KnownBot:
    return KnownBot(np.zeros(0, ADDRESSES), np.zeros(0), 0, np.zeros(1, np.int64))  # type: ignore[arg-type]


@separate_kernel
def read_hands(view: View, knowledge: Knowledge, known: KnownBot) -> Reading:
    """Reads every rival, by the earlier rounds and by this round's bids."""
    players = len(view.dice_left)
    beliefs = beliefs_about(view, knowledge, 0 if len(known.movers) else view.round)
    hands, counts, chances = _unread(view, beliefs)
    board, fits = board_of(view, 0, known.memory), np.empty(beliefs.shape[1])
    moment, tables = opening_of(0, moment_of(view).stage), knowledge.tables
    is_on_solve = has_solve(view, tables) and page_for(view, tables) != OFF_TREE
    for turn in range(len(view.bids)):
        seat, bid = earlier_bid(view, turn)
        own = hands[seat, : counts[seat]]
        if seat == view.seat:
            then = view_at(board.setup, board.arrays, moment)
            is_on_solve = is_on_solve and chance_on(page_for(then, tables), then, tables, bid) > 0
        elif len(known.movers):
            _weigh(chances[seat], _chances_by_asking(board, moment, bid, own, known))
        else:
            found = chances_of_move(board, moment, bid, own, knowledge, beliefs[seat], fits)
            _weigh(chances[seat], found)
        moment = make_move(board.arrays, moment, bid)
    at_least, of_bystanders = _at_least(view, hands, counts, chances)
    for seat in range(players):
        _accumulate(chances[seat])
    return Reading(hands, chances, beliefs, at_least, of_bystanders, is_on_solve)


@compiled
def _unread(view: View, beliefs: Floats) -> tuple[Ints, Ints, Floats]:
    """Gives by seat the hands, their number, and their chances with each model before any bid."""
    players = len(view.dice_left)
    counts, most = np.ones(players, np.int64), 1
    for seat in range(players):
        for dice in range(1, dice_of(view, seat) + 1):
            counts[seat] = min(counts[seat] * (dice + view.faces - 1) // dice, _MOST_HANDS + 1)
        most = max(most, counts[seat])
    hands = np.zeros((players, most, view.faces + 1), np.int64)
    chances = np.zeros((players, MODELS, most))
    for seat in range(players):
        for model in range(MODELS):
            beliefs[seat, model] *= beliefs[seat, model] >= _LEAST_BELIEVED
        for number in range(counts[seat]):
            weight = 1.0
            if counts[seat] > _MOST_HANDS:
                for die in range(dice_of(view, seat)):
                    hands[seat, number, 1 + below(draw(seat, number), die, view.faces)] += 1
            else:
                weight = _list_hand(hands[seat], number, dice_of(view, seat))
            for model in range(MODELS):
                chances[seat, model, number] = weight * beliefs[seat, model]
        _normalise(chances[seat])
    return hands, counts, chances


@borrowing
def _list_hand(hands: Ints, number: int, dice: int) -> float:
    """Writes the hand that follows the one before it, and gives its relative chance."""
    hand, weight = hands[number], 1.0
    if number:  # One die of the lowest face goes up a face, and the rest of that face go to 1.
        lowest = 0
        for face in range(len(hand) - 1, 0, -1):
            hand[face] = hands[number - 1, face]
            lowest = face if hand[face] else lowest
        dice, hand[lowest] = hand[lowest] - 1, 0
        hand[lowest + 1] += 1
    hand[1] = dice
    for count in hand:
        for order in range(2, count + 1):
            weight /= order
    return weight


@borrowing
def _weigh(chances: Floats, factors: Floats) -> None:
    for model in range(MODELS):
        for hand in range(factors.shape[1]):
            chances[model, hand] *= factors[model, hand]
    _normalise(chances)


@borrowing
def _normalise(chances: Floats) -> None:
    total = 0.0
    for model in range(MODELS):
        for hand in range(chances.shape[1]):
            total += chances[model, hand]
    for model in range(MODELS):
        for hand in range(chances.shape[1]):
            chances[model, hand] *= 1 / total


@borrowing
def _accumulate(chances: Floats) -> None:
    total = 0.0
    for model in range(MODELS):
        for hand in range(chances.shape[1]):
            chances[model, hand] = total = total + chances[model, hand]


@compiled
def _chances_by_asking(
    board: Board, moment: Moment, bid: Bid, hands: Ints, known: KnownBot
) -> Floats:
    """Gives each hand's chance of a bid from the known bot, which stands for every model."""
    chances, tries = np.empty((MODELS, len(hands))), max(2, known.asked // len(hands))
    for hand in range(len(hands)):
        put_hand(board, moment.seat, hands[hand])
        made = 0.0
        for game in range(hand * tries, (hand + 1) * tries):
            known.cursor[0] += 1
            forget(known.memory)
            move = legal_move(board.setup, board.arrays, known.movers, in_game(game, moment))
            made += 1.0 if move == bid else _SAME_FACE * (move.face == bid.face)
        for model in range(MODELS):
            chances[model, hand] = made / tries + _SLIP
    return chances


@compiled
def _at_least(view: View, hands: Ints, counts: Ints, chances: Floats) -> tuple[Floats, Floats]:
    """Adds up the rivals' matches, the next player's last, up to one more than all the dice."""
    players, follower = len(view.dice_left), next_seat(view)
    at_least = np.zeros((view.faces + 1, view.in_play + 2))
    for face in range(view.faces + 1):
        at_least[face, 0] = 1
    of_bystanders = at_least
    for step in range(1, players + 1):
        seat = (follower + step) % players
        if seat == view.seat:
            continue
        holds = np.zeros((view.faces + 1, dice_of(view, seat) + 1))
        for hand in range(counts[seat]):
            chance = 0.0
            for model in range(MODELS):
                chance += chances[seat, model, hand]
            for face in range(1, view.faces + 1):
                holds[face, count_for(hands[seat, hand], face, view.wild)] += chance
        of_bystanders, at_least = at_least, np.zeros(at_least.shape)
        for face in range(1, view.faces + 1):
            for number in range(view.in_play + 2):
                for held in range(holds.shape[1]):
                    before = of_bystanders[face, max(number - held, 0)]
                    at_least[face, number] += holds[face, held] * before
    return at_least, of_bystanders
