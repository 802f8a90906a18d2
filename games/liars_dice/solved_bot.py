"""The `solved` bot, which plays whole two-player games from the solves of their rounds."""

from parlour.games.compiler import PolicyTables, borrowing, rule
from parlour.games.liars_dice.bots import must_raise, safest_raise
from parlour.games.liars_dice.policy_tables import move_on, page_for
from parlour.games.liars_dice.view import CALL, Bid, View


@rule
@borrowing
def play_the_solution(view: View, tables: PolicyTables) -> Bid:
    """For two players: plays each round by its solve, which is made first if none is stored.

    Calling a bid that its hand proves would lose for sure, so it raises, and the proof still holds.
    """
    move = move_on(page_for(view, tables), view, tables)
    return safest_raise(view) if move == CALL and must_raise(view) else move
