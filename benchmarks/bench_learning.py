"""How fast a net is trained, beside the release, and what `learned` costs beside `reader`."""

import os
from unittest.mock import patch

from bench_release import RELEASE, release_settings
from commands import parlour, scratch
from measuring import game_seconds, report

from parlour import sql


def decisions_a_second(settings: dict[str, str]) -> float:
    with scratch():
        with patch.dict(os.environ, settings):
            parlour("train", "perudo", "games=5k", "--workers", "1")
        [rate] = sql("SELECT decisions / seconds AS rate FROM trainings", workspace="results").rate
    return rate


def main() -> None:
    with release_settings() as settings:
        turns = [(decisions_a_second(settings), decisions_a_second({})) for _ in range(3)]
    then, now = map(max, zip(*turns, strict=True))
    report("training, on one core", now, "decisions/s")
    report(f"training's speed, against {RELEASE}", now / then, "times", least=0.95)
    learned, reader = (game_seconds("liars_dice", bot, 3000) for bot in ("learned", "reader"))
    report("a game of learned, against one of reader", learned / reader, "times", most=5)
