"""Runs each page's fenced blocks, in order, in a scratch folder.

Each line of a `text` block must be in what the page's examples have printed before it.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from terminal import Session

import parlour

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|sql|python|toml|ini|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TYPED = {"play kuhn_poker": ["call"]}
VARYING = {"spoof.md"}
"""`logit` finds other equilibria on other processors, so only the headings can be checked."""


def lines_of(text):
    """With any run of spaces or of rules as one, since a page shows only some of a table's rows."""
    return [re.sub("─+", "─", " ".join(line.split())) for line in text.splitlines() if line.strip()]


def check_the_demo(cli):
    """It is brief, and `summary` has the rest. Gives its lines."""
    shown = cli("run", "baseline").out
    assert len(shown.splitlines()) <= 78
    assert all(
        text in shown for text in ("counter_signals comes first of 7", "proved to win", "simple ")
    )
    assert "an empty hand ends it" in cli("summary").out
    return lines_of(shown)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_the_page_shows(
    page, cli, own_prefect, workspace, capsys, monkeypatch
):
    def run(line):
        typed = next((own for start, own in TYPED.items() if line.startswith(start)), [])
        session = Session(capsys, monkeypatch, workspace)(*shlex.split(line, True), typed=typed)
        assert session.status == 0, f"{line}\n{session.err}"
        assert session.out or "--output" in line, line
        assert "Warning" not in session.err, line
        return lines_of(session.out)

    printed = check_the_demo(cli) if page.name == "README.md" else []
    names = {}
    (workspace.parent / "examples").symlink_to(ROOT / "examples")
    for language, text in BLOCK.findall(page.read_text()):
        named = re.match(r"# (\S+\.(py|toml|txt))\n", text)
        if named:
            Path(named[1]).write_text(text)
        if language == "toml" and "\nclass = " in text:
            assert cli("run", "baseline", "--cluster", named[1], "--dry-run").status == 0, text
        elif language == "toml":
            Path("block.toml").write_text(text)
            assert cli("run", "block.toml", "--dry-run").status == 0, text
        elif language == "sql":
            assert not parlour.sql(text).empty, text
        elif language == "python" and not named:
            exec(text, names)
        elif language == "sh":
            for example in re.findall(r"^cp \S*(examples/\S+) \.$", text, re.MULTILINE):
                shutil.copy(example, ".")
            for line in re.findall(r"^parlour (.*)", text.replace("\\\n", ""), re.MULTILINE):
                printed += run(line)
        elif language == "text":
            shown = lines_of(text)[: 2 if page.name in VARYING else None]
            flowing = " ".join(printed)  # Sentences are wrapped to the terminal's width.
            assert [line for line in shown if line not in flowing] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text()):
        text = (page.parent / (target or page.name)).read_text().lower()
        headings = (re.sub(r"[^\w -]", "", each) for each in re.findall("(?m)^#+ (.*)", text))
        assert anchor in [each.replace(" ", "-") for each in headings], f"{target}#{anchor}"
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()
