"""Counter-based random streams: draw n of a stream is a pure function of its key and n.

Nothing is advanced, so no result depends on what was drawn before. A draw is itself a good key,
which is how a stream branches: `draw(draw(deal, round), seat)`. The mixing is SplitMix64's.
"""

from typing import Any

from numba import int64

from parlour.games.compiler import compiled, native

_STEP = 0x9E3779B97F4A7C15
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_WORD = 2**64


def draw(key: int, counter: int) -> int:
    """63 random bits."""
    bits = (int(key) + (int(counter) + 1) * _STEP) % _WORD
    for shift, multiplier in _ROUNDS:
        bits = (bits ^ bits >> shift) * multiplier % _WORD
    return (bits ^ bits >> 31) >> 1


@native(draw, int64, int64, int64)
def _draw(_context: Any, builder: Any, key: Any, counter: Any) -> Any:
    word = key.type
    bits = builder.add(key, builder.mul(builder.add(counter, word(1)), word(_STEP)))
    for shift, multiplier in _ROUNDS:
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, word(shift))), word(multiplier))
    return builder.lshr(builder.xor(bits, builder.lshr(bits, word(31))), word(1))


@compiled
def below(key: int, counter: int, bound: int) -> int:
    """A whole number from 0 to `bound` - 1, for a bound up to 65,536."""
    # A 47-bit fraction times the bound fits a word, and is even to one part in 2**31.
    return (draw(key, counter) >> 16) * bound >> 47


@compiled
def uniform(key: int, counter: int) -> float:
    """A number from 0 up to, but not including, 1."""
    return (draw(key, counter) >> 10) * 2.0**-53


@compiled
def deal_stream(key: int, game_index: int) -> int:
    """The key for a game's cards or dice. No strategy may see it."""
    return draw(draw(key, 0), game_index)


@compiled
def luck_stream(key: int, game_index: int) -> int:
    """The key for the strategies' own randomness in a game."""
    return draw(draw(key, 1), game_index)
