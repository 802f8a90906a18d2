"""The contract of a game that can be simulated, joined from its three parts.

Every command imports the module that subclasses it, so that module loads neither Numba nor NumPy:
its methods import the engine and the strategies when they are called.
"""

from parlour.games.contract.engine import Engine
from parlour.games.contract.exploiting import Exploiting
from parlour.games.contract.options import RulesT
from parlour.games.contract.reporting import Figure, Reporting
from parlour.games.contract.terminal import Terminal


class Simulation(Engine[RulesT], Reporting, Terminal[RulesT]):
    """A game that is played many times over.

    A small game fills in all three parts in one subclass. A large one subclasses `Reporting` in a
    file of its own, and names that class before this one among its bases.
    """

    def exploiting(self) -> Exploiting[RulesT] | None:
        """How `parlour exploit` finds a counter, in a game that can."""
        return None

    @property
    def compared_figure(self) -> Figure:
        """The figure that `compare` and `tune` judge by, unless they are given a `metric`."""
        if self.compared_by:
            return {figure.name: figure for figure in self.figures}[self.compared_by]
        # A game for rivals that was written before `compared_by` has that figure second.
        return self.figures[1] if self.rivals and self.figures[1:] else self.main_figure
