"""What a game of Shut the Box, of Liar's Dice and of Spoof costs, in shuffles."""

from measuring import game_seconds, report, shuffle_seconds

from parlour.games.contract.registry import simulation_of


def main() -> None:
    shuffle = shuffle_seconds()
    for name in simulation_of("shut_the_box").strategies():
        cost = game_seconds("shut_the_box", name, 500_000) / shuffle
        report(f"Shut the Box, {name}", cost, "shuffles", most=0.25)
    for name, strategy in simulation_of("liars_dice").strategies().items():
        if strategy.takes_policy_tables:
            continue
        cost = game_seconds("liars_dice", name, 3_000, players=4) / shuffle
        most = 25 if name == "inference" else None
        report(f"Liar's Dice, 4 players, {name}", cost, "shuffles", most=most)
    for name in ("random", "likeliest", "reader"):
        cost = game_seconds("coin_game", name, 50_000, players=4) / shuffle
        report(
            f"Spoof, 4 players, {name}", cost, "shuffles", most=3 if name == "likeliest" else None
        )
