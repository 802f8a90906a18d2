"""Advice on a position of Liar's Dice: the mix that the search finds, and why."""

from collections.abc import Mapping
from dataclasses import replace

from parlour.base import spaced
from parlour.games.compiler import Seats
from parlour.games.contract import Advice, Ints, PolicySource
from parlour.games.liars_dice.bots import guess_the_middle
from parlour.games.liars_dice.rules import CALL, Bid, DiceState, duel_at, move_name, move_named
from parlour.games.liars_dice.search.coaching import CoachsSearch, Outlook, in_percent

_COLUMNS = (
    "True % is the bid's exact chance by your dice alone. Read % allows for the bids, if your "
    "rivals play {}. Risk % is the chance that you lose the round, and a value is the dice that "
    "you can expect to gain on a rival."
)
_ROUGH_PLAY_OUTS, _MOST_ROUGH_DEALS, _CLOSE_DEALS = 8000, 200, 2000
_CLOSELY_VALUED = 12
"""So many of the first moves are valued on `_CLOSE_DEALS`, and the rest share the rough ones."""
_SHOWN_DIFFERENCE, _CLOSE_NOISE = 5e-5, 0.03
"""Two values from `_CLOSE_DEALS` may differ by about the second through luck alone."""


def advice_on(state: DiceState, solves: PolicySource, *, is_hurried: bool = False) -> Advice:
    """Advises the mix of the search. In a hurry, only the moves of that mix are valued closely."""
    if state.is_duel:
        return _guess(state)
    search = CoachsSearch.of(state, solves)
    found = _valued(state, search, search.mix, 0 if is_hurried else _CLOSELY_VALUED)
    advice = _ranked(search, search.mix, found, _method(search))
    caveat = "" if is_hurried else _why_not_the_highest(found, next(iter(search.mix)))
    if not search.is_net_fit and search.basis != "solve":
        caveat += " This is by a net that was trained under other rules."
    return replace(advice, sentence=advice.sentence + caveat)


def advice_against(state: DiceState, seats: Seats, cursor: Ints) -> Advice:
    """Advises the move that does best against the bot that has all the other seats."""
    if state.is_duel:
        return _guess(state)
    search = CoachsSearch.against(state, seats, cursor)
    found, rival = _valued(state, search, {}, _CLOSELY_VALUED), seats.players[search.view.seat - 1]
    best = min(found, key=lambda move: (-found[move].value, move))
    method = (
        f"{_COLUMNS.format(f'as {rival.name} does')} In the play-outs you go on as learned does. "
        "Rivals who notice what you do could take advantage of it."
    )
    return _ranked(search, {best: 1.0}, found, method)


def _guess(state: DiceState) -> Advice:
    duel = duel_at(state.setup, state.arrays, state.moment)
    best = str(guess_the_middle(duel._replace(luck=0)))
    moves = sorted(state.legal_moves(), key=lambda move: move != best)
    return Advice(
        moves=[{"move": move, "play_pct": 100.0 * (move == best)} for move in moves],
        basis="rule",
        method="The bots guess the middle of the sums that their die allows, or going second, the "
        "nearest sum on that side of the first guess.",
        sentence=f"Guess {best}.",
    )


def _valued(
    state: DiceState, search: CoachsSearch, mix: Mapping[Bid, float], closely: int
) -> dict[Bid, Outlook]:
    """Values every legal move, and closely those of the mix and so many of the best."""
    moves, close = list(map(move_named, state.legal_moves())), set[Bid]()
    found = search.outlooks(moves, min(max(2, _ROUGH_PLAY_OUTS // len(moves)), _MOST_ROUGH_DEALS))
    while rough := {*mix, *sorted(moves, key=lambda move: -found[move].value)[:closely]} - close:
        found |= search.outlooks(sorted(rough), _CLOSE_DEALS)
        close |= rough
    return found


def _method(search: CoachsSearch) -> str:
    start = "It starts from the moves of learned."
    if search.solved and search.basis == "solve":
        start = f"It starts f{search.solved.method.removeprefix('F')}"
    elif search.solved:
        start += " The round's solve does not lead to these bids."
    elif duel := search.duel:
        options = duel.model_dump(exclude_defaults=True) | {"dice": duel.dice}
        keys = spaced(f"{key}={value}" for key, value in sorted(options.items()))
        start += f" To start from the equilibrium, first run:\n  parlour solve liars_dice {keys}"
    columns = _COLUMNS.format("like the models that have been fitted to them")
    return f"{columns} The advice is the search of searcher, which plays the round out. {start}"


def _why_not_the_highest(found: Mapping[Bid, Outlook], first: Bid) -> str:
    highest = max(found, key=lambda move: found[move].value)
    if (lead := found[highest].value - found[first].value) < _SHOWN_DIFFERENCE:
        return ""
    why = "the search that chose had other deals, and leans to the moves that it started from"
    if lead < _CLOSE_NOISE:
        why = "that is within the noise"
    return f" The value of {move_name(highest)} is {lead:.2g} higher, but {why}."


def _reasons(search: CoachsSearch, move: Bid, outlook: Outlook) -> list[str]:
    """Says how likely the bids are, what the rivals' bids tell, and what a move risks."""
    told = search.what_the_bids_tell(move.face if move.quantity else search.view.last.face)
    odds = search.odds_in_words(move)
    if not move.quantity:
        return [odds, told, f"A {move_name(move)} loses {in_percent(outlook.lost)} of the time."]
    called, lost = (in_percent(each, is_estimate=True) for each in (outlook.called, outlook.lost))
    risk = (
        f"Expect {move_name(move)} to be called at once {called} of the time, and to lose the "
        f"round {lost} of the time."
    )
    return [search.odds_in_words(CALL) if search.view.last.quantity else "", odds, told, risk]


def _ranked(
    search: CoachsSearch, mix: Mapping[Bid, float], found: Mapping[Bid, Outlook], method: str
) -> Advice:
    rest = sorted(found.keys() - mix.keys(), key=lambda move: (-round(found[move].value, 9), move))
    first, *others = mix
    named = {move: f"{'bid ' * bool(move.quantity)}{move_name(move)}" for move in mix}
    mixed = " or ".join(f"{named[move]} ({mix[move]:.0%} of the time)" for move in others)
    sentences = [
        f"{named[first].capitalize()}.",
        *_reasons(search, first, found[first]),
        f"To be hard to read, sometimes {mixed}." * bool(others),
    ]
    solved = search.solved if search.basis == "solve" else None
    return Advice(
        moves=[
            {
                "move": move_name(move),
                "play_pct": 100 * mix.get(move, 0.0),
                "value": found[move].value,
                "true_pct": 100 * search.chances(move)[0],
                "read_pct": 100 * search.chances(move)[1],
                "called_pct": 100 * found[move].called,
                "risk_pct": 100 * found[move].lost,
            }
            for move in (*mix, *rest)
        ],
        basis="solve" if solved else "learned",
        nash_conv=solved.nash_conv if solved else None,
        method=method,
        sentence=spaced(filter(None, sentences)),
        shown=("move", "play_pct", "value", "true_pct", "read_pct", "risk_pct"),
        always_shown=("call", "calza"),
    )
