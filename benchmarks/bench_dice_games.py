"""What a game of Shut the Box and of Liar's Dice costs, in shuffles."""

from measuring import game_seconds, report, shuffle_seconds

from parlour.games.contract.registry import simulation_of


def main() -> None:
    shuffle = shuffle_seconds()
    for name in simulation_of("shut_the_box").strategies():
        cost = game_seconds("shut_the_box", name, 500_000) / shuffle
        report(f"Shut the Box, {name}", cost, "shuffles", most=0.25)
    for name, strategy in simulation_of("liars_dice").strategies().items():
        if strategy.takes_book:
            continue
        cost = game_seconds("liars_dice", name, 3_000, players=4) / shuffle
        most = 25 if name == "inference" else None
        report(f"Liar's Dice, 4 players, {name}", cost, "shuffles", most=most)
