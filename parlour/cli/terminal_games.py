"""Shows a table at the terminal, and asks the person who sits at it for their moves."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

from parlour.advice import OnProgress, Review
from parlour.base import BadInput, Location, WorkFailed, counted, print_sheet, say, sheet_of
from parlour.base import wrapped, write_whole
from parlour.cli.screen import Left, ask, show
from parlour.cli.waiting import review_progress, tell_of_compiling
from parlour.games.contract import Event, Words, simulation_of
from parlour.play import GameTable, SolvedRounds, text_to_save, usual_file
from parlour.tasks.keys import titled

_NEAR_EQUILIBRIUM = 1e-3


def play_whole_game(table: GameTable, save: Path | None) -> None:
    """Plays to the end, and then offers a review. The game is saved however it ends."""
    state, person, seed = table.state, table.person, table.source["keys"]["seed"]
    show(f"{titled(state.game, '', state.rules.model_dump())[0]}, seed={seed}", "heading")
    seated = [
        name if seat == person else f"{name} ({strategy})"
        for seat, (name, strategy) in enumerate(zip(table.names, table.strategies, strict=True))
    ]
    if len(seated) > 1 or person is None:
        show(f"At the table: {', '.join(seated)}.")
    if person is not None:
        show("Type help, hint or quit at any time.", "aside")
    try:
        play_through(table, simulation_of(state.game).words(state.rules, table.names, person))
    finally:
        if save:
            _save(table, save, "a")
    if person is not None:
        saving = None if save else lambda: _save(table, usual_file(table), "x")
        offer_afterwards(table.review if table.advising else None, saving)


def play_rounds(written: str, keys: Mapping[str, Any], workspace: Location | None) -> None:
    """Plays round after round against a solved policy, and then offers a review of them all."""
    rounds, score = SolvedRounds(written, keys, workspace), 0.0
    solve, nash_conv = rounds.solution.configuration, rounds.solution.nash_conv
    source = "equilibrium" if nash_conv < _NEAR_EQUILIBRIUM else "policy"
    value = round(rounds.solution.player_values[rounds.person], 3) + 0
    solved = f"the policy {solve.config_id}, of NashConv {nash_conv:.1e}"
    show(f"{rounds.game.title}: {solve.label}, seed={keys['seed']}", "heading")
    show(f"At the table: {', '.join(rounds.names)}.")
    show(f"The others play {rounds.strategy if rounds.bots else solved}.")
    show("Type help, hint or quit at any time.", "aside")
    try:
        for number in islice(count(1), rounds.most):
            show(f"\nRound {number}", "heading")
            table, words = rounds.next_table()
            play_through(table, words)
            score += table.state.payoffs()[rounds.person]
            show(
                f"  Score: {round(score, 2) + 0:+g} in {counted(number, 'round')}, "
                f"or {score / number:+.3f} a round. The {source} gives {value:+.3f}.",
                "aside",
            )
    except Left:
        if any(rounds.decisions()):
            offer_afterwards(rounds.review, None)
        raise
    offer_afterwards(rounds.review, None)


def play_through(table: GameTable, words: Words[Any]) -> None:
    """Tells what has happened so far, and plays on to the end."""

    def tell(events: Iterable[Event]) -> None:
        for line in (line for event in events for line in words.tell(event)):
            show(*line)

    tell_of_compiling()
    tell(table.events)
    while True:
        tell(table.bots_moves())
        if (seat := table.state.mover) is None:
            return
        prompt = words.prompt(table.state.view(seat), table.state.legal_moves())
        for line in prompt.before:
            show(*line)
        commands = {"hint": lambda: table.hint().sentence} if table.advising else {}
        commands |= {"list": partial(str, prompt.listing)} if prompt.listing else {}
        tell(ask(prompt.question, table.play, prompt.guide, commands))


def offer_afterwards(
    review: Callable[[OnProgress], Review] | None, save: Callable[[], None] | None
) -> None:
    """Offers a review of the person's moves, and to save the game, once each."""
    offers = {"review": "review to go through your moves"} if review else {}
    offers |= {"save": "save to keep the game"} if save else {}
    with suppress(Left):
        while offers:
            prompt = f"Type {', '.join(offers.values())}, or Enter to leave"
            word = ask(prompt, lambda text: "review" if text in ("y", "yes") else text, prompt)
            if not offers.pop(word, None):
                return
            if review and word == "review":
                try:
                    with review_progress() as progress:
                        found = review(progress)
                    show_review(found)
                except BadInput as refusal:  # The game can still be saved.
                    show(f"  {refusal}", "bad")
            elif save:
                save()


def show_review(review: Review) -> None:
    """Prints a review's table, its method, its worst moves and how each player did."""
    if not review.moves:
        say("There is no move to judge.")
        return
    rows = [[row[name] for name in review.shown] for row in review.moves]
    print_sheet(sheet_of("", review.shown, rows, places=2), most_rows=len(rows))
    say(f"\n{wrapped(review.method)}\n")
    say("The worst moves:" if review.worst else "No move stands out as costly.")
    for sentence in review.worst:
        say(wrapped(f"- {sentence}"))
    say(wrapped("\n".join(["", *review.summary])))


def _save(table: GameTable, file: Path, mode: str) -> None:
    text = text_to_save(table, file)
    try:
        with file.open(mode):  # Refuses a file that may not be replaced, and empties none.
            write_whole(file.resolve() if file.is_file() else file, text.encode())
    except OSError as error:
        raise WorkFailed(f"The game could not be saved to {file}: {error.strerror}.") from None
    may_resume = table.state.mover is not None and text.startswith("{")
    use = "`parlour play --resume` or " * may_resume
    show(f"The game is saved in {file}, for {use}`parlour review`.")
