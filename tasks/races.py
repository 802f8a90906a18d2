"""A race: strategies that are ranked under the same rules, night after night."""

from collections.abc import Sequence
from dataclasses import dataclass

from parlour.tasks.leads import Lead

RISK = 0.05
"""The chance of ever claiming a false lead, over all the looks and all the races of a sweep."""


@dataclass(frozen=True, kw_only=True)
class Race:
    key: str
    """Stays the same from night to night, and as entrants come and go."""
    title: str
    names: Sequence[str]
    """The best first."""
    leads: Sequence[Lead]
    """Over each of the others, in that order."""
    lead_in_words: str
    """That over the second, such as "12 Elo"."""
    newcomers: Sequence[str]
    """Those that had no games before this run."""

    def unbeaten(self, risk: float) -> list[str]:
        """The others that the first is not shown to lead. Any of them might have been first."""
        rest = zip(self.names[1:], self.leads, strict=True)
        return [name for name, lead in rest if not lead.is_lasting(risk)]
