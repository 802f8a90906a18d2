"""What a person is offered when a game ends: a review of their moves, and its record as a file."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from parlour.advice import show_review
from parlour.base import BadInput
from parlour.games.contract import Narrator, Simulation
from parlour.play.screen import Left
from parlour.warehouse import Workspace

_OFFERS = {"review": "review to go through your moves", "save": "save to keep the game"}


def check_record_file(simulation: Simulation[Any], file: Path, workspace: Workspace) -> None:
    if not simulation.reviewing():
        raise BadInput("only a game that `parlour review` can read is saved.")
    workspace.check_output(file)


def save_record(narrator: Narrator[Any], file: Path, mode: str = "w") -> None:
    try:
        with file.open(mode, encoding="utf-8") as stream:
            stream.write(_text_of(narrator))
    except OSError as error:
        narrator.screen.say(f"The game could not be saved to {file}: {error.strerror}.", "bad")
    else:
        narrator.screen.say(f"The game is saved in {file}, for `parlour review`.")


def offer_review(simulation: Simulation[Any], narrator: Narrator[Any], file: Path | None) -> None:
    """Offers to save it too, if there is a `file` for that. One that exists is left as it is."""
    reviewing, screen = simulation.reviewing(), narrator.screen
    offers = {word: text for word, text in _OFFERS.items() if file or word != "save"}
    with suppress(Left):
        while reviewing and offers:
            prompt = f"Type {', '.join(offers.values())}, or Enter to leave"
            word = screen.ask(
                prompt, lambda text: "review" if text in ("y", "yes") else text, prompt
            )
            if not offers.pop(word, None):
                return
            if file and word == "save":
                save_record(narrator, file, "x")
            else:
                show_review(
                    reviewing.review(narrator.rules, _text_of(narrator), narrator.sitting.solves)
                )


def _text_of(narrator: Narrator[Any]) -> str:
    return "\n".join([*narrator.record, ""])
