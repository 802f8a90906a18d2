"""The list of the kinds of block."""

from collections.abc import Mapping

from parlour.tasks import Block
from parlour.tasks.exploits import ExploitBlock
from parlour.tasks.playtests import PlaytestBlock
from parlour.tasks.simulation import SimulateBlock
from parlour.tasks.solving import SolveBlock
from parlour.tasks.tournaments import TournamentBlock
from parlour.tasks.training import TrainBlock
from parlour.tasks.tuning import TuneBlock

_KINDS: list[type[Block]] = [
    SimulateBlock,
    SolveBlock,
    TournamentBlock,
    TuneBlock,
    TrainBlock,
    ExploitBlock,
    PlaytestBlock,
]
BLOCK_KINDS: Mapping[str, type[Block]] = {kind.key: kind for kind in _KINDS}
