"""The rules of The Game: dealing, and playing a deck out. It runs compiled or as plain Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

from parlour.games.compiler import PASS, Answers, Memory, borrowing, compiled, forget, kernel
from parlour.games.contract import IllegalMove, Ints
from parlour.games.streams import below as number_below
from parlour.games.streams import deal_stream
from parlour.games.the_game.cards import DECK_SIZE, LOWEST_CARD, NO_CARDS, Cards, above, below, only
from parlour.games.the_game.fire import FIRE_CARDS
from parlour.games.the_game.moves import END_TURN, PILES, TRICK, card_of, direction, pile_of
from parlour.games.the_game.signals import allowed
from parlour.games.the_game.stack_lists import card_slots, int_slots
from parlour.games.the_game.view import MOVE, SIGNAL, START, BySeat, StartView, View

ask_start = START.ask

FIRST_TOPS = (1, 1, 100, 100)
SILENCE = (0, 0, 0, 0, 0)
LOG_SHAPE = (2 * DECK_SIZE, 2)
"""A row of seat and move for each card and each `END_TURN`. A turn has at least one card."""


class Setup(NamedTuple):
    players: int
    hand_size: int
    min_play: int
    empty_hand_ends_game: bool
    signalling: bool
    """Whether any seat has signal rules. If none has, none is asked."""
    on_fire: bool


class Team(NamedTuple):
    starts: Answers[StartView, bool]
    moves: Answers[View, int]
    signals: Answers[View, int]
    memory: Memory


class Turn(NamedTuple):
    """Where a game stands, besides its hands and its piles."""

    seat: int
    played_this_turn: int
    played: Cards
    deck_size: int
    due: int
    move: int
    """What the seat plays next without being asked, or `PASS`."""


class BadMove(IllegalMove):
    """A move against the rules.

    Compiled code raises it with numbers, since formatting text is slow to compile.
    """

    def __str__(self) -> str:
        seat, move, hand_has_it, top = self.args
        card, pile = card_of(move), pile_of(move)
        if move in (END_TURN, PASS):
            return f"ended the turn of seat {seat} under the minimum, though it could play"
        if not only(card) or pile not in PILES:
            return f"answered {move} for seat {seat}, not play(card, pile), END_TURN or PASS"
        if not hand_has_it:
            return f"played {card}, which seat {seat} does not hold"
        way = "rises" if direction(pile) > 0 else "falls"
        return f"played {card} from seat {seat} on pile {pile}, which {way} from {top}"


@compiled
def deal(key: int, game_index: int, deck: Ints) -> None:
    """Fills `deck` with the cards of a game, by the inside-out Fisher-Yates shuffle."""
    stream = deal_stream(key, game_index)
    for place in range(DECK_SIZE):
        other = number_below(stream, place, place + 1)
        deck[place] = deck[other]
        deck[other] = LOWEST_CARD + place


@borrowing
def lay_out(setup: Setup, deck: Ints, hands: list[Cards], tops: list[int]) -> int:
    """Fills the hands and the piles as a game begins, and gives the cards left in the deck."""
    tops[0], tops[1], tops[2], tops[3] = FIRST_TOPS
    for seat in range(setup.players):
        hands[seat] = cards_of(deck, seat * setup.hand_size, setup.hand_size)
    return DECK_SIZE - setup.players * setup.hand_size


@compiled
def play_game(setup: Setup, team: Team, deck: Ints, log: Ints) -> int:
    """Plays a deck, writes the moves to the first rows of `log`, and gives the cards left."""
    hands, tops = card_slots(), int_slots()
    deck_size = lay_out(setup, deck, hands, tops)
    forget(team.memory)
    seat = _starting_seat(team.starts, hands, setup.players)
    turn = Turn(seat, 0, NO_CARDS, deck_size, 0, PASS)
    return play_on(setup, team, turn, hands, tops, deck, log)


def game_loop(
    ask_move: Callable[[Any, int, View], int],
    ask_signal: Callable[[Any, int, View], int],
    gives_up: Callable[[Any, Cards, list[int]], bool],
) -> Callable[[Setup, Any, Turn, list[Cards], list[int], Ints, Ints], int]:
    """Makes the function that plays a game on, for one way of asking a team's moves and signals.

    Real games reach each seat by its address. A searcher's play-outs have the counter inlined.
    """

    @borrowing
    def with_signals(view: View, signals: Any, hands: list[Cards], seat: int, sizes: int) -> View:
        heard = int_slots()
        heard[1] = heard[2] = heard[3] = heard[4] = 0
        for distance in range(1, view.players):
            seat, sizes = _next_seat(seat, view.players), _from_next_seat(sizes, view.players)
            if hands[seat]:
                theirs = seen(view, hands[seat], _by_seat(sizes), SILENCE)
                heard[distance] = allowed(ask_signal(signals, seat, theirs))
        return seen(view, view.hand, view.hand_sizes, (0, heard[1], heard[2], heard[3], heard[4]))

    @compiled
    def play_on(
        setup: Setup,
        team: Any,
        turn: Turn,
        hands: list[Cards],
        tops: list[int],
        deck: Ints,
        log: Ints,
    ) -> int:
        """Plays to the end, drawing from the last `deck_size` cards of `deck`."""
        seat, count, played, deck_size, due, given = turn
        players, moves, signals = setup.players, team.moves, team.signals
        sizes = logged = 0
        for distance in range(players):
            sizes |= len(hands[(seat + distance) % players]) << 8 * distance
        burning = _burning(tops) if setup.on_fire else 0
        while sizes and (hands[seat] or count or not setup.empty_hand_ends_game):
            hand, minimum = hands[seat], setup.min_play if deck_size else 1
            while _can_play(hand, tops):
                table = (
                    (tops[0], tops[1], tops[2], tops[3]),
                    played,
                    count,
                    minimum,
                    deck_size,
                    players,
                )
                options = setup.on_fire, burning, due, setup.empty_hand_ends_game
                view = View(hand, *table, _by_seat(sizes), SILENCE, *options)
                if setup.signalling:
                    view = with_signals(view, signals, hands, seat, sizes)
                move, given = ask_move(moves, seat, view) if given == PASS else given, PASS
                if END_TURN <= move <= PASS and count >= minimum:
                    break
                _check(move, seat, hand, tops)
                card = tops[pile_of(move)] = card_of(move)
                hand, played, sizes = hand - only(card), played | only(card), sizes - 1
                if setup.on_fire:
                    burning, due = _burning(tops), due & ~(1 << pile_of(move))
                log[logged, 0], log[logged, 1] = seat, move
                count, logged = count + 1, logged + 1
            if (hand and count < minimum) or (count and due):
                break
            if count:
                log[logged, 0], log[logged, 1] = seat, END_TURN
                drawn = min(count, deck_size)
                hands[seat] = hand | cards_of(deck, DECK_SIZE - deck_size, drawn)
                deck_size, sizes, logged, due = (
                    deck_size - drawn,
                    sizes + drawn,
                    logged + 1,
                    burning,
                )
            seat, sizes = _next_seat(seat, players), _from_next_seat(sizes, players)
            count, given = 0, PASS
            if gives_up(team, played, tops):
                break
        return DECK_SIZE - len(played)

    return play_on


@borrowing
def _never(_team: Team, _played: Cards, _tops: list[int]) -> bool:
    return False


play_on = game_loop(MOVE.ask, SIGNAL.ask, _never)


@compiled
def _burning(tops: list[int]) -> int:
    burning = 0
    for pile in range(len(PILES)):
        burning |= (tops[pile] in FIRE_CARDS) << pile
    return burning


@kernel
def play_games(
    setup: Setup,
    team: Team,
    key: int,
    first: int,
    cards_left: Ints,
    cursor: Ints,
    deck: Ints,
    log: Ints,
) -> None:
    """Fills `cards_left` with the games from number `first`. A negative key plays `deck` as is."""
    for game in range(len(cards_left)):
        cursor[0] = first + game
        if key >= 0:
            deal(key, first + game, deck)
        cards_left[game] = play_game(setup, team, deck, log)


@borrowing
def cards_of(deck: Ints, first: int, count: int) -> Cards:
    cards = NO_CARDS
    for place in range(first, first + count):
        cards |= only(deck[place])
    return cards


@borrowing
def _starting_seat(starts: Answers[StartView, bool], hands: list[Cards], players: int) -> int:
    for asking_round in range(1, 3):
        for seat in range(players):
            if ask_start(starts, seat, StartView(hands[seat], asking_round)):
                return seat
    return 0


@compiled
def _next_seat(seat: int, players: int) -> int:
    return seat + 1 if seat + 1 < players else 0


@compiled
def _by_seat(sizes: int) -> BySeat:
    """Unpacks the hands' sizes.

    The hands' sizes are kept in one number, a byte each, with the seat at hand lowest.
    """
    return sizes & 255, sizes >> 8 & 255, sizes >> 16 & 255, sizes >> 24 & 255, sizes >> 32


@compiled
def _from_next_seat(sizes: int, players: int) -> int:
    return (sizes | (sizes & 255) << 8 * players) >> 8


@compiled
def _can_play(hand: Cards, tops: list[int]) -> bool:
    if hand & (above(min(tops[0], tops[1])) | below(max(tops[2], tops[3]))):
        return True
    rising = only(tops[0] + TRICK) | only(tops[1] + TRICK)
    falling = only(tops[2] - TRICK) | only(tops[3] - TRICK)
    return bool(hand & (rising | falling))


@compiled
def seen(view: View, hand: Cards, hand_sizes: BySeat, signals: BySeat) -> View:
    """The same table from some seat."""
    return View(hand, *view[1:7], hand_sizes, signals, *view[9:])


@compiled
def _check(move: int, seat: int, hand: Cards, tops: list[int]) -> None:
    card, pile = card_of(move), pile_of(move)
    top = tops[pile & 3]
    gap = (card - top) * direction(pile)
    if not ((card in hand) & (pile < len(PILES)) & ((gap > 0) | (gap == TRICK))):
        raise BadMove(seat, move, card in hand, top)
