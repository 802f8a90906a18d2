"""How many moves a second a trivial program makes, with the game and both processes counted."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import report

from parlour.tasks.players import compile_players
from parlour.tasks.programs import running
from parlour.tasks.sweeps.reading import sweep_of_block

_ANY_MOVE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *line = NULL, *moves[4096];
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        char *luck = strstr(line, "], \"luck\": "), *list = luck;
        int count = 0;
        while (*list != '[') list--;
        *luck = 0;
        for (char *move = strtok(list + 1, "\""); move; move = strtok(NULL, "\""))
            if (*move != ',') moves[count++] = move;
        puts(moves[atoll(luck + 11) % count]);
        fflush(stdout);
    }
}
"""
_MOVES, _TRIES = 1000, 10


def moves_a_second(game: str, program: Path) -> float:
    """The program has every seat. It is the best of several tries, by the clock."""
    keys = {"strategy": f"program:{program}", "players": 2}
    [request] = sweep_of_block("simulate", game, keys).requests
    table, cursor = compile_players(request.configuration).table(), np.zeros(1, np.int64)
    table.finished(0, cursor)
    rates = []
    for _ in range(_TRIES):
        moves, game_index, start = 0, 0, time.perf_counter()
        while moves < _MOVES:
            moves += len(table.finished(game_index := game_index + 1, cursor).history)
        rates.append(moves / (time.perf_counter() - start))
    running.end_all()
    return max(rates)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "any_move")
        subprocess.run(
            ["cc", "-O2", "-xc", "-", "-o", program], input=_ANY_MOVE.encode(), check=True
        )
        for game in ("the_game", "liars_dice", "spoof", "leduc_poker"):
            report(f"A program at {game}", moves_a_second(game, program), "moves/s", least=10_000)
