"""A strategy for The Game. Edit it, and play it with `strategy=FILE:mine`."""

from parlour.games.the_game import CLAIM, END_TURN, PASS, PILES, Ruleset, View, best_opening
from parlour.games.the_game import between, claim_trick_piles, cover_fire, loudest, play
from parlour.games.the_game import play_trick, playable, unseen


# A move rule gives `play(card, pile)`, `END_TURN`, or `PASS` to leave it to the next rule.
# Arguments after the view are parameters, which a sweep can vary: `strategy.patience=0,1,2`.
def skip_fewest_cards(view: View, patience: int = 1, courtesy: int = 8) -> int:
    """Plays the card that jumps over the fewest cards that are still to come."""
    best_move, fewest = PASS, 100
    for pile in PILES:
        for card in playable(view, pile):
            skipped = len(unseen(view) & between(view.tops[pile], card))
            if loudest(view, pile) == CLAIM:  # Someone else holds a trick for this pile.
                skipped += courtesy
            if skipped < fewest:
                best_move, fewest = play(card, pile), skipped
    if view.played_this_turn >= view.minimum and fewest > patience:
        return END_TURN
    return best_move


# Before every card the move rules are tried in order. Built-in rules mix freely with your own.
mine = Ruleset(
    start=best_opening,
    moves=[cover_fire, play_trick, skip_fewest_cards],
    signals=[claim_trick_piles],
)
