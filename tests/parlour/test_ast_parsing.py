"""Before Python 3.11.8, a parse fails if another begins in the middle of it."""

import ast
import subprocess
import sys

from parlour.tasks.plugins.parsing import parsed

# Each collection parses, as a finalizer may, or a thread that gets its turn during one.
DISTURBED = """
import ast, gc

before = dict(vars(ast))
gc.callbacks.append(lambda phase, info: ast.parse("1"))
gc.set_threshold(10)
import parlour.games.the_game

gc.callbacks.clear()
print(len(parlour.games.__all__) > 50, parlour.BadInput.__name__, vars(ast) == before)
"""


def test_importing_parlour_parses_nothing_and_patches_nothing():
    ran = subprocess.run([sys.executable, "-c", DISTURBED], capture_output=True, text=True)
    assert ran.stdout == "True BadInput True\n", ran.stderr


def test_a_plug_ins_parse_that_is_disturbed_is_made_again(monkeypatch):
    parse, faults = ast.parse, [SystemError("AST constructor recursion depth mismatch")]

    def disturbed(*arguments):
        if faults:
            raise faults.pop()
        return parse(*arguments)

    monkeypatch.setattr(ast, "parse", disturbed)
    assert (len(parsed("x = 1").body), faults) == (1, [])
