"""What the logit solver reaches in the largest coin games, on its default budget."""

from bench_logit import measure


def main() -> None:
    for players in (6, 7):
        measure(1e-4, None, players=players, coins=3)
