"""The Game, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from parlour.games.contract import Advice, Advising, Game, PolicySource, Position, Simulation, Words
from parlour.games.the_game import rules as rulebook, search, words
from parlour.games.the_game.results import TheGameReporting
from parlour.games.the_game.rules import TheGameRules

if TYPE_CHECKING:
    from parlour.games.compiler import Seats, Strategy


class TheGame(TheGameReporting, Simulation[TheGameRules]):
    revision = 1
    rules = TheGameRules
    default_strategy = "best"
    slow_strategies = ("searcher", "searcher_signals", "deep_searcher")
    columns = ("cards_left",)
    rivals = False
    clears_memory = True
    starter = Path(__file__).with_name("starter.py")
    playtest_games = 200
    adviser = "counter_signals"
    company = ("counter_signals",)
    levels = ("counter_signals", "best_full_signals", "simple_signals")
    """The better a person's partners are, the easier the game is."""

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.the_game.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: TheGameRules, key: int, seats: Seats) -> rulebook.TheGameTable:
        return rulebook.TheGameTable(rules, key, seats)

    def start(self, rules: TheGameRules, key: int, game_index: int) -> rulebook.TheGameState:
        return rulebook.TheGameState.dealt(rules, key, game_index)

    def forfeited(
        self, rules: TheGameRules, names: Sequence[str], out: Sequence[int], metrics: Any
    ) -> Mapping[str, int]:
        """No card has been played."""
        return self.metrics(self.start(rules, 0, 0), names)

    def words(self, rules: TheGameRules, names: Sequence[str], person: int | None) -> Words[Any]:
        return words.TheGameWords(rules, names, person)


class TheGameAdvising(Advising[TheGameRules]):
    rules = TheGameRules
    keys = MappingProxyType(
        {
            "hand": "Your cards.",
            "tops": "The two rising piles' tops, then the two falling. Else 1,1,100,100.",
            "played": "The other cards on the piles. 2..20 is a range.",
            "played_this_turn": "While the deck lasts, what your hand lacks. After that, else 0.",
            "hand_sizes": "With no deck: the others' hands, from the next on. Else even.",
            "must_cover": "The burning piles that are due. Else all of them, as a turn begins.",
            "deals": "How many deals to play out for each move. Else what takes a few seconds.",
        }
    )
    example = "players=3 hand=12,19,35,58,71,90 tops=8,22,96,81 played=3,5,15,88,93,99"
    judged_by, higher_is_better = "mean_cards_left", False
    slight_loss, grave_loss = 0.5, 5.0
    loss_method = (
        "A loss is how many more cards a move leaves than the advised one, on average, when "
        "counter_signals plays on. It is 0 unless play-outs show it by three standard errors."
    )

    def state_of(self, rules: TheGameRules, position: Position) -> rulebook.TheGameState:
        return words.state_of(rules, position)

    def advice_on(self, state: Any, solves: PolicySource, *, is_hurried: bool = False) -> Advice:
        return search.advice_on(state, is_hurried)

    def advise(self, rules: TheGameRules, position: Position, solves: PolicySource) -> Advice:
        state = self.state_of(rules, position)
        deals = position.number("deals", 2, 1_000_000) if "deals" in position else None
        return search.advice_on(state, deals=deals)

    def judged(self, state: Any, move: str, solves: PolicySource) -> dict[str, Any] | None:
        return search.judged(state, move)

    def mistake_in_words(self, row: Mapping[str, Any]) -> str:
        return (
            f"{row['player']} chose {row['move']}, with {row['hand']} in hand and {row['tops']} on "
            f"the piles. The advice was {row['best']}, which leaves {row['loss']:.1f} fewer cards."
        )


GAME = Game(
    name="the_game",
    title="The Game",
    about="A team plays the cards 2 to 99 on four piles. A perfect game leaves none unplayed.",
    simulation=TheGame(),
    advising=TheGameAdvising(),
)
