import subprocess
import sys

# Each collection parses, as a finalizer may, or a thread that gets its turn during one.
DISTURBED = """
import ast, gc
import parlour

gc.callbacks.append(lambda phase, info: ast.parse("1"))
gc.set_threshold(10)
print(parlour.BadInput.__name__, len(ast.parse("x = [1, 2]\\n" * 100).body), gc.isenabled())
"""


def test_a_parse_in_the_middle_of_another_fails_neither_imports_nor_parses():
    ran = subprocess.run(
        [sys.executable, "-c", DISTURBED], capture_output=True, text=True, check=False
    )
    assert ran.stdout == "BadInput 100 True\n", ran.stderr
