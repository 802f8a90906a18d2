"""How fast a net is trained, and what a game of `learned` costs beside one of `reader`."""

from commands import parlour, scratch
from measuring import game_seconds, report

from parlour import sql


def main() -> None:
    with scratch():
        parlour("train", "perudo", "games=100k", "--workers", "1")
        [rate] = sql("SELECT decisions / seconds AS rate FROM trainings", workspace="results").rate
    report("training, on one core", rate, "decisions/s", least=150_000)
    learned, reader = (game_seconds("liars_dice", bot, 3000) for bot in ("learned", "reader"))
    report("a game of learned, against one of reader", learned / reader, "times", most=5)
