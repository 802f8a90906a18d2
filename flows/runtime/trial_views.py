"""How the trials of `parlour tune` are stored."""

from parlour.warehouse import Source, View

_COLUMNS = {
    "study_id": ("VARCHAR", "A hash of the strategy, ranges, rules, metric, games and seed."),
    "trial": ("BIGINT", "The trial's number in its study, from 0."),
    "game": ("VARCHAR", "The game's name."),
    "strategy": ("VARCHAR", "The strategy that is being tuned."),
    "label": ("VARCHAR", "The strategy with this trial's values, as `strategy=` takes it."),
    "params": ("JSON", "The values that were tried."),
    "metric": ("VARCHAR", "The figure that is being improved."),
    "value": ("DOUBLE", "The figure, averaged over the rules asked for. The best is flattered."),
    "games": ("BIGINT", "Games played under each combination of rules."),
    "seed": ("BIGINT", "The seed of the deals that the search saw."),
    "run_id": ("VARCHAR", "The run that made the trial."),
}

TRIALS = Source(
    name="trials", kind="trials", columns={name: kind for name, (kind, _) in _COLUMNS.items()}
)

TRIALS_VIEW = View(
    name="trials",
    comment="Every trial of `parlour tune`. Trials are in no summary.",
    sql="SELECT DISTINCT ON (study_id, trial) * FROM _stored.trials() ORDER BY study_id, trial",
    columns={name: comment for name, (_, comment) in _COLUMNS.items()},
)
