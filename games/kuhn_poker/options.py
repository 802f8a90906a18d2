"""The options of Kuhn poker, and their limits."""

from pydantic import Field

from parlour.games.contract import Rules


class KuhnRules(Rules):
    players: int = Field(2, ge=2, le=4, description="Players. The deck has one card more.")
