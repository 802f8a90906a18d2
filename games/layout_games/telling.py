"""Tells the moves and the end of a round at the terminal, for `play` and `replay` alike."""

from collections.abc import Sequence

from parlour.games.contract import CHANCE, CHOOSE, YOU, Phrasebook, Round, Screen, Tone, does


def tell_move(
    screen: Screen, words: Phrasebook, names: Sequence[str], before: Round, action: str
) -> None:
    """`names` are by player. The choice of a hand is secret."""
    if before.player == CHANCE:
        text = words.chance(before, action)
        screen.say(f"  {text[0].upper()}{text[1:]}.")
    elif before.infoset != CHOOSE:
        screen.say(f"  {does(names[before.player], words.move(before, action))}.")


def tell_ending(screen: Screen, words: Phrasebook, names: Sequence[str], round_: Round) -> None:
    for player, name in enumerate(names):
        screen.say(f"    {does(name, 'show')} {words.hand(round_.hand(player))}.")
    payoffs = list(zip(names, round_.payoffs, strict=True))
    results = [
        f"{does(name, 'win' if payoff > 0 else 'lose')} {round(abs(payoff), 2):g}."
        for name, payoff in payoffs
        if payoff > 0 or (payoff and name == YOU)
    ]
    mine = dict(payoffs).get(YOU, 0)
    tone: Tone = "good" if mine > 0 else "bad" if mine < 0 else "plain"
    text = " ".join(filter(None, [words.outcome(round_), *results]))
    screen.say(f"  {text or 'Nobody wins.'}", tone)
