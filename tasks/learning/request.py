"""A request for a training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from parlour.games.contract import Rules
from parlour.tasks import Configuration, Request, SeatChoice, Stored
from parlour.tasks.keys import notable
from parlour.tasks.learning.job import TrainingJob
from parlour.tasks.learning.progress import TRAININGS
from parlour.tasks.learning.tables import GAMES_A_BATCH, learning_of, rules_of_tables
from parlour.tasks.players import TIME_LIMIT


@dataclass(frozen=True)
class TrainingBudget:
    games: int | None
    """None for no limit."""
    time_limit: float = TIME_LIMIT

    @property
    def asked(self) -> int | None:
        """In whole batches."""
        return self.games and self.games + -self.games % GAMES_A_BATCH

    @property
    def is_endless(self) -> bool:
        return self.games is None

    def joined(self, other: Self) -> Self:
        games = self.games and other.games and max(self.games, other.games)
        return type(self)(games, max(self.time_limit, other.time_limit))


class TrainRequest(Request[TrainingBudget]):
    task = "train"

    @classmethod
    def jobs(cls, requests: Sequence[Self], stored: Stored) -> Iterator[TrainingJob]:
        games = {request.configuration.game for request in requests}
        amounts = {each.config_id: each.games for game in games for each in stored.trainings(game)}
        for request in requests:
            budget, configuration = request.budget, request.configuration
            yield TrainingJob(
                configuration,
                label=request.label,
                games=budget.asked,
                time_limit=budget.time_limit,
                stored_games=amounts.get(request.key, 0),
                read_stored=stored.checkpoint_reader(request.key, TRAININGS),
                read_data=stored.data_reader(configuration),
            )

    @property
    def label(self) -> str:
        return f"training, {self.configuration.label}"

    @property
    def kernels(self) -> set[tuple[str, str]]:
        return {*super().kernels, (self.configuration.game, self.task)}


def training_of(
    game: str, rules: Rules, against: SeatChoice | None, seed: int, *, for_all_tables: bool
) -> Configuration:
    """With `for_all_tables`, the number of players in the rules is left out."""
    options, named = rules.stated(), notable(rules)
    if for_all_tables:
        del options["players"]
        named = [each for each in named if not each.startswith("players=")]
    opponent = f"against {against.name}" if against else "self-play"
    return Configuration(
        kind="train",
        game=game,
        options=options,
        seats=(against,) if against else (),
        seed=seed,
        code_revision=learning_of(game).revision,
        label=" ".join([opponent, *named, *([f"seed={seed}"] if seed else [])]),
    )


def usual_budget(training: Configuration) -> TrainingBudget:
    """About a minute's worth."""
    tables = rules_of_tables(training.game, training.options)
    return TrainingBudget(learning_of(training.game).usual_games(tables))
