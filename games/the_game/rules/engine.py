"""The rules of The Game, as steps from one view to the next, and the loop that joins them.

A game stands at the view of the seat at hand, the other hands, and the last `deck_size` cards of
its deck. All of this runs compiled or as plain Python.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from parlour.games.compiler import PASS, Answers, Memory, borrowing, compiled, forget, kernel
from parlour.games.contract import IllegalMove, Ints
from parlour.games.streams import below as number_below, deal_stream
from parlour.games.the_game.rules.cards import DECK_SIZE, LOWEST_CARD, NO_CARDS, Cards, above
from parlour.games.the_game.rules.cards import below, only
from parlour.games.the_game.rules.moves import END_TURN, FIRE_CARDS, PILES, TRICK, card_of
from parlour.games.the_game.rules.moves import direction, pile_of
from parlour.games.the_game.rules.options import TheGameRules
from parlour.games.the_game.rules.signals import allowed
from parlour.games.the_game.rules.stack_lists import card_slots, int_slots
from parlour.games.the_game.rules.view import FIRST_TOPS, MOVE, SIGNAL, SILENCE, START, BySeat
from parlour.games.the_game.rules.view import StartView, Tops, View

ask_start, ask_in_play = START.ask, MOVE.ask

START_ROUNDS = 2
"""How often the seats are asked who will start. If nobody will, seat 0 does."""
LOG_SHAPE = (2 * DECK_SIZE, 2)
"""A row of seat and move for each card and each `END_TURN`. A turn has at least one card."""


class Team(NamedTuple):
    starts: Answers[StartView, bool]
    moves: Answers[View, int]
    signals: Answers[View, int]
    signalling: bool
    """Whether any seat has signal rules. If none has, none is asked."""
    memory: Memory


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


def opening_view(rules: TheGameRules) -> View:
    """Gives the table after the deal, as seen by a seat that has not picked its hand up."""
    sizes: Any = tuple(rules.hand_size * (seat < rules.players) for seat in range(len(SILENCE)))
    turn = 0, rules.min_play, DECK_SIZE - sum(sizes), rules.players, sizes, SILENCE
    options = rules.on_fire, 0, 0, rules.empty_hand == "ends_game"
    return View(NO_CARDS, FIRST_TOPS, NO_CARDS, *turn, *options)


@borrowing
def deal_hands(opening: View, deck: Ints, hands: list[Cards]) -> None:
    size = opening.hand_sizes[0]
    for seat in range(opening.players):
        hands[seat] = cards_of(deck, seat * size, size)


@borrowing
def cards_of(deck: Ints, first: int, count: int) -> Cards:
    cards = NO_CARDS
    for place in range(first, first + count):
        cards |= only(deck[place])
    return cards


@compiled
def seen(view: View, hand: Cards, hand_sizes: BySeat, signals: BySeat) -> View:
    """Gives the same table as some seat sees it."""
    return View(hand, *view[1:7], hand_sizes, signals, *view[9:])


@compiled
def can_play(view: View) -> bool:
    a, b, c, d = view.tops
    if view.hand & (above(min(a, b)) | below(max(c, d))):
        return True
    return bool(view.hand & (only(a + TRICK) | only(b + TRICK) | only(c - TRICK) | only(d - TRICK)))


@compiled
def ends_turn(view: View, seat: int, move: int) -> bool:
    """Says whether a strategy's answer ends its turn. An illegal one raises `BadMove`."""
    if END_TURN <= move <= PASS and view.played_this_turn >= view.minimum:
        return True
    card, pile = card_of(move), pile_of(move)
    a, b, c, d = view.tops
    # Indexing a tuple would jump by the pile, which the processor cannot foresee.
    top = (a | b << 8 | c << 16 | d << 24) >> 8 * (pile & 3) & 255
    step = (card - top) * direction(pile)
    if not ((card in view.hand) & (pile < len(PILES)) & ((step > 0) | (step == TRICK))):
        raise BadMove(seat, move, card in view.hand, top)
    return False


@compiled
def after_card(view: View, move: int) -> View:
    """Gives a seat's view once it has played a card, before anybody has signalled again."""
    card, pile = card_of(move), pile_of(move)
    burning, due = view.burning, view.due
    if view.on_fire:
        burning, due = burning & ~(1 << pile) | (card in FIRE_CARDS) << pile, due & ~(1 << pile)
    hand, played = view.hand - only(card), view.played | only(card)
    a, b, c, d, e = view.hand_sizes
    count, sizes = view.played_this_turn + 1, (a - 1, b, c, d, e)
    turn = count, view.minimum, view.deck_size, view.players, sizes, SILENCE
    options = view.on_fire, burning, due, view.empty_hand_ends_game
    return View(hand, _with_top(view.tops, card, pile), played, *turn, *options)


@compiled
def _with_top(tops: Tops, card: int, pile: int) -> Tops:
    """Gives the tops once a card is on a pile. Masks spare a jump that cannot be foreseen."""
    a, b, c, d = tops
    lands = 255 << 8 * pile
    a, b = a ^ (a ^ card) & lands, b ^ (b ^ card) & lands >> 8
    return a, b, c ^ (c ^ card) & lands >> 16, d ^ (d ^ card) & lands >> 24


@compiled
def ends_game(view: View) -> bool:
    """Says whether a turn that stops here falls short of the minimum, or leaves a fire too long."""
    return view.due != 0 or (bool(view.hand) and view.played_this_turn < view.minimum)


@borrowing
def next_turn(view: View, seat: int, hands: list[Cards], deck: Ints) -> tuple[View, int]:
    """Draws for a seat, and gives the next view and seat. An empty hand there ends the game."""
    drawn, players = min(view.played_this_turn, view.deck_size), view.players
    hands[seat] = view.hand | cards_of(deck, DECK_SIZE - view.deck_size, drawn)
    deck_size, sizes = view.deck_size - drawn, _packed(view.hand_sizes) + drawn
    for _ in range(players):
        seat, sizes = _next_seat(seat, sizes, players)
        if sizes & 255 or view.empty_hand_ends_game:
            break
    turn = 0, view.minimum if deck_size else 1, deck_size, players, _by_seat(sizes), SILENCE
    options = view.on_fire, view.burning, view.burning, view.empty_hand_ends_game
    return View(hands[seat], view.tops, view.played, *turn, *options), seat


@compiled
def _packed(sizes: BySeat) -> int:
    """Gives the hands' sizes as one number, a byte each, with the seat at hand lowest."""
    return sizes[0] | sizes[1] << 8 | sizes[2] << 16 | sizes[3] << 24 | sizes[4] << 32


@compiled
def _by_seat(sizes: int) -> BySeat:
    return sizes & 255, sizes >> 8 & 255, sizes >> 16 & 255, sizes >> 24 & 255, sizes >> 32


@compiled
def _next_seat(seat: int, sizes: int, players: int) -> tuple[int, int]:
    """Gives the next seat, and the packed sizes from there: the first goes to the last place."""
    return seat + 1 if seat + 1 < players else 0, (sizes | (sizes & 255) << 8 * players) >> 8


def listener(ask_signal: Callable[[Any, int, View], int]) -> Callable[..., View]:
    """Makes the function that adds to a seat's view what the others say, in turn."""

    @borrowing
    def with_signals(view: View, signals: Any, hands: list[Cards], seat: int) -> View:
        heard, sizes = int_slots(), _packed(view.hand_sizes)
        heard[1] = heard[2] = heard[3] = heard[4] = 0
        for distance in range(1, view.players):
            seat, sizes = _next_seat(seat, sizes, view.players)
            if hands[seat]:
                theirs = seen(view, hands[seat], _by_seat(sizes), SILENCE)
                heard[distance] = allowed(ask_signal(signals, seat, theirs))
        return seen(view, view.hand, view.hand_sizes, (0, heard[1], heard[2], heard[3], heard[4]))

    return with_signals


def game_loop(
    ask_move: Callable[[Any, int, View], int],
    ask_signal: Callable[[Any, int, View], int],
    gives_up: Callable[[Any, View], bool],
) -> Callable[[Any, bool, View, int, int, list[Cards], Ints, Ints], int]:
    """Makes the function that plays a game on, for one way of asking a team's moves and signals.

    Real games reach each seat by its address. A searcher's play-outs have the counter inlined.
    """
    with_signals = listener(ask_signal)

    @borrowing
    def play_on(
        team: Any,
        signalling: bool,
        view: View,
        seat: int,
        given: int,
        hands: list[Cards],
        deck: Ints,
        log: Ints,
    ) -> int:
        """Gives the cards left at the end. The first move is `given`, unless that is `PASS`."""
        moves, signals, logged = team.moves, team.signals, 0
        while view.hand:
            while can_play(view):
                heard = with_signals(view, signals, hands, seat) if signalling else view
                move, given = ask_move(moves, seat, heard) if given == PASS else given, PASS
                if ends_turn(view, seat, move):
                    break
                log[logged, 0], log[logged, 1] = seat, move
                view, logged = after_card(view, move), logged + 1
            if ends_game(view):
                break
            log[logged, 0], log[logged, 1] = seat, END_TURN
            view, seat = next_turn(view, seat, hands, deck)
            logged, given = logged + 1, PASS
            if gives_up(team, view):
                break
        return DECK_SIZE - len(view.played)

    return play_on


@borrowing
def _never(_team: Team, _view: View) -> bool:
    return False


_play_on = game_loop(MOVE.ask, SIGNAL.ask, _never)


@borrowing
def starting_seat(starts: Answers[StartView, bool], hands: list[Cards], players: int) -> int:
    for asking_round in range(1, START_ROUNDS + 1):
        for seat in range(players):
            if ask_start(starts, seat, StartView(hands[seat], asking_round)):
                return seat
    return 0


@borrowing
def play_game(opening: View, team: Team, deck: Ints, log: Ints) -> int:
    """Plays a deck, writes the moves to the first rows of `log`, and gives the cards left."""
    hands = card_slots()
    deal_hands(opening, deck, hands)
    forget(team.memory)
    seat = starting_seat(team.starts, hands, opening.players)
    view = seen(opening, hands[seat], opening.hand_sizes, SILENCE)
    return _play_on(team, team.signalling, view, seat, PASS, hands, deck, log)


@kernel
def play_games(
    opening: View, team: Team, key: int, first: int, left: Ints, cursor: Ints, deck: Ints, log: Ints
) -> None:
    """Fills in the cards `left` by the games from number `first`. A negative key keeps `deck`."""
    for game in range(len(left)):
        cursor[0] = first + game
        if key >= 0:
            deal(key, first + game, deck)
        left[game] = play_game(opening, team, deck, log)


@kernel
def answer_on_start(answers: Answers[StartView, bool], seat: int, view: StartView) -> bool:
    return ask_start(answers, seat, view)


@kernel
def answer_in_play(answers: Answers[View, int], seat: int, view: View) -> int:
    """Gives one seat's move or its signals, whichever the answers are for."""
    return ask_in_play(answers, seat, view)
