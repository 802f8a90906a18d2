"""Liar's Dice at full size, end to end: Perudo, the sweep `dice-duel`, and `parlour exploit`."""

from bench_growing import measure
from commands import parlour, scratch
from measuring import report

from parlour import sql

_PROVED = "SELECT solved_win_pct_low FROM liars_dice_matches WHERE dice = 5 AND opponent_dice = 5"


def main() -> None:
    measure(0.1, 1800, None, dice=5, wild="ones", bidding="perudo")
    with scratch():
        report("dice-duel", parlour("run", "dice-duel", "--workers", "2").seconds, "s", most=1800)
        proved = sql(_PROVED, workspace="results").iloc[0, 0]
        report("  solved is proved to win", proved, "%", least=48)
        for dice, most in [(2, 120), (5, 600)]:
            cost = parlour("exploit", "liars_dice", "reader", f"dice={dice}", "--workers", "2")
            report(f"exploit reader dice={dice}", cost.seconds, "s", most=most)
