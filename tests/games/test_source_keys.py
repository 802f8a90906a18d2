"""Compiled code is cached under the files that it can be made of, and not under others."""

import ast
import importlib
import inspect
import os
import sys
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import pytest
from hypothesis import given, settings, strategies as st
from numba.extending import is_jitted

import parlour
from parlour.games import Rule
from parlour.games.compiler import linking, source_keys
from parlour.games.compiler.source_keys import modules_of, names_imported, source_key
from parlour.games.contract import all_games
from parlour.tasks.plugins.importer import Importer

ROOT = Path(parlour.__file__).parents[1]
SOURCES = [file for top in ("games", "tasks") for file in sorted((ROOT / top).rglob("*.py"))]
WORDING = (".prompts", ".terminal", ".words", ".wording", ".phrasebook", ".reporting")
OUTSIDE_GAME = {
    "outer/__init__.py": "",
    "outer/engine.py": """
from parlour.games import kernel
from .shared import doubled
@kernel
def play(setup):
    return doubled() + setup.bonus
""",
    "outer/shared/__init__.py": """from .sums import compiled as compiled, doubled as doubled
from .words import BYE as BYE, HI as HI
""",
    "outer/shared/sums.py": """
from parlour.games import compiled
import outer_numbers
@compiled
def doubled():
    return 2 * outer_numbers.SIDES
""",
    "outer/shared/words.py": "HI = BYE = 'hello'",
    "outer/options.py": """
from collections import namedtuple
SETUP = (Setup := namedtuple("Setup", "bonus other"))(0, 100)
""",
    "outer_numbers.py": "SIDES = 6",
}


@pytest.fixture(autouse=True)
def forget():
    def forget():
        for each in vars(source_keys).values():
            getattr(each, "cache_clear", bool)()

    yield forget
    forget()


@pytest.fixture
def changes(forget, monkeypatch):
    """Tells whether a key would be another after an edit to one of Parlour's files."""
    usual = source_keys._text_of

    def changes(key, edited):
        assert (ROOT / edited).is_file()
        keys = set()
        for added in ("", "# An edit."):
            forget()
            texts = {ROOT / edited: usual(ROOT / edited) + added}
            monkeypatch.setattr(source_keys, "_text_of", lambda f, t=texts: t.get(f) or usual(f))
            keys.add(key())
        return len(keys) == 2

    return changes


def test_an_edit_compiles_a_kernel_again_only_if_it_reaches_the_file(tmp_path, monkeypatch, forget):
    def play_after(edits):
        for name, text in edits.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        forget()
        importlib.invalidate_caches()
        play = importlib.import_module("outer.engine").play
        try:
            return play(importlib.import_module("outer.options").SETUP), bool(play.stats.cache_hits)
        finally:
            for name in [name for name in sys.modules if name.startswith("outer")]:
                del sys.modules[name]

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("parlour.base.user_cache.cache_folder", lambda: tmp_path)
    assert play_after(OUTSIDE_GAME) == (12, False)
    reworded = {"outer/shared/words.py": "HI = BYE = 'hi'", "outer/prompts.py": ""}
    assert play_after(reworded) == (12, True)
    assert play_after({"outer_numbers.py": "SIDES = 8"}) == (16, False)
    tripled = OUTSIDE_GAME["outer/shared/sums.py"].replace("2 *", "3 *")
    assert play_after({"outer/shared/sums.py": tripled}) == (24, False)
    swapped = OUTSIDE_GAME["outer/options.py"].replace("bonus other", "other bonus")
    assert play_after({"outer/options.py": swapped}) == (124, False)


def test_a_library_with_no_hashes_counts_by_its_age(tmp_path, monkeypatch, forget):
    library = tmp_path / "site-packages" / "dice_library.py"
    library.parent.mkdir()
    library.touch()
    monkeypatch.syspath_prepend(library.parent)
    before = source_key([], ["dice_library.SIDES"])
    os.utime(library, (0, 0))
    forget()
    assert source_key([], ["dice_library.SIDES"]) != before


def test_a_library_with_hashes_counts_by_them_wherever_it_is(tmp_path, monkeypatch, forget):
    def key_on(machine, content):
        folder = tmp_path / machine / "site-packages"
        (folder / "dice_library-1.dist-info").mkdir(parents=True)
        (folder / "dice_library.py").touch()
        os.utime(folder / "dice_library.py", (len(machine), len(machine)))
        record = f"../../bin/dice,sha256={machine},1\ndice_library.py,sha256=same,0\n"
        record += f"_dice_sides.py,sha256={content},0\nd-1.dist-info/INSTALLER,sha256={machine},2"
        (folder / "dice_library-1.dist-info" / "RECORD").write_text(record)
        with monkeypatch.context() as patch:
            patch.syspath_prepend(folder)
            forget()
            return source_key([], ["dice_library.SIDES"])

    assert key_on("here", "same") == key_on("there", "same") != key_on("back", "edited")


def functions_reached(value, found):
    """Follows the names that functions use, as Numba does, and not their files' imports."""
    value = value.py_func if is_jitted(value) else value
    value = value.function if isinstance(value, Rule) else value
    is_ours = isinstance(value, FunctionType) and value.__module__.startswith("parlour.")
    if is_ours and value not in found:
        found.add(value)
        codes = [value.__code__, *(c for c in value.__code__.co_consts if isinstance(c, CodeType))]
        names = [name for code in codes for name in code.co_names]
        used = [value.__globals__.get(name) for name in names]
        used += [vars(m).get(name) for m in used if isinstance(m, ModuleType) for name in names]
        for each in [*used, *(cell.cell_contents for cell in value.__closure__ or ())]:
            functions_reached(each, found)
    return found


def kernels_and_rules():
    for file in (file for file in SOURCES if "\n@kernel\n" in file.read_text()):
        name = ".".join(["parlour", *file.relative_to(ROOT).with_suffix("").parts])
        members = vars(importlib.import_module(name)).values()
        yield from (each.py_func for each in members if is_jitted(each))
    for game in filter(None, (each.simulation for each in all_games().values())):
        for strategy in game.strategies().values():
            yield from (rule.function for rules in strategy.rules.values() for rule in rules)


def test_every_kernel_and_rule_has_in_its_key_what_it_calls_and_no_games_prompts(monkeypatch):
    usual, covered, wording = source_keys._source_of, set(), set()
    monkeypatch.setattr(source_keys, "_source_of", lambda name: covered.add(name) or usual(name))
    functions = set(kernels_and_rules())
    assert len(functions) > 60
    for function in functions:
        covered.clear()
        source_key(modules_of(function))
        reached = {inspect.getmodule(each).__name__ for each in functions_reached(function, set())}
        assert reached <= covered, function
        wording |= {name for name in covered if name.endswith(WORDING)}
    assert wording == set()


@pytest.mark.parametrize(
    ("module", "edited", "counts"),
    [
        ("tasks.solving.full_tree.regret_updates", "games/trees/tree.py", True),
        ("games.layout_games.engine", "games/trees/positions.py", True),
        ("games.the_game.rules.engine", "games/the_game/rules/cards_compiled.py", True),
        ("games.the_game.rules.engine", "games/the_game/results/reporting.py", False),
        ("games.the_game.rules.engine", "games/nets/net.py", False),
        ("games.liars_dice.rules.engine", "games/liars_dice/rules/typed_moves.py", False),
        ("games.liars_dice.rules.engine", "parlour/base/wording.py", False),
        ("games.coin_game.logit_model", "parlour/base/wording.py", False),
        ("games.liars_dice.solving.policy_tables", "games/contract/reporting.py", False),
        ("tasks.solving.full_tree.regret_updates", "games/contract/phrasebook.py", False),
    ],
)
def test_which_edits_count(changes, module, edited, counts):
    assert changes(lambda: source_key([f"parlour.{module}"]), edited) == counts


def test_a_plug_ins_key_covers_what_any_of_its_files_imports(changes, tmp_path):
    sources = {
        "mine.py": "from tools import best\ndef mine(view):\n    return best(view)",
        "tools.py": "from parlour.games.liars_dice import safest_raise as best",
    }
    mine = Importer("parlour_plugin_0key", sources, tmp_path, {}).module("mine").mine
    question, *_ = all_games()["liars_dice"].simulation.strategies()["odds"].rules

    def key():
        return linking._source_key(question, [mine])

    assert changes(key, "games/liars_dice/bots/simple.py")
    assert not changes(key, "games/liars_dice/words/narration.py")


def imported_by_pythons_parser(text, package):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{start}.{each.name}" for each in node.names)


@st.composite
def import_statements(draw):
    word = st.sampled_from(["a", "é1", "imports", "fromage", "re_import", "_from"])
    gap, dotted = st.sampled_from([" ", "\t", " \\\n  "]), st.lists(word, min_size=1).map(".".join)
    alias = st.sampled_from(["", " as other"])
    if draw(st.booleans()):
        items = draw(st.lists(st.tuples(dotted, alias).map("".join), min_size=1))
        words = ["import", f",{draw(gap)}".join(items)]
    else:
        items = draw(st.lists(st.tuples(word, alias).map("".join), min_size=1))
        comma = draw(st.sampled_from([",", ",\n", ",  # one (of two), from x import y\n"]))
        listed = draw(st.sampled_from(["*", ", ".join(items), f"(\n{comma.join(items)}{comma})"]))
        start = st.sampled_from([".", ".."]) | st.tuples(st.sampled_from(["", ".", ".."]), dotted)
        words = ["from", "".join(draw(start)), "import", listed]
    before = draw(st.sampled_from(["", "if a: ", "a = '#'; ", "# import (\n", "# from C:\\\n"]))
    return before + draw(gap).join(words) + draw(st.sampled_from(["", "  # why", "; a = 1"]))


@settings(derandomize=True, deadline=None)
@given(st.lists(import_statements(), max_size=4).map("\n".join))
def test_no_import_is_missed_however_it_is_written(text):
    assert set(names_imported(text, "p.q")) >= set(imported_by_pythons_parser(text, "p.q"))
