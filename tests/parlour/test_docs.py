"""Runs each page's fenced blocks, in order, in a scratch folder."""

import re
import shlex
from pathlib import Path

import pytest

import parlour

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|sql|python|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, cli, own_prefect, kept_guards, workspace):
    (workspace.parent / "examples").symlink_to(ROOT / "examples")
    for language, text in BLOCK.findall(page.read_text()):
        named = re.match(r"# (\S+\.(py|toml))\n", text)
        if named:
            Path(named[1]).write_text(text)
        if language == "toml":
            Path("block.toml").write_text(text)
            assert cli("run", "block.toml", "--dry-run").status == 0, text
        elif language == "sql":
            assert not parlour.sql(text).empty, text
        elif language == "python" and not named:
            exec(text, {})
        elif language == "sh":
            for line in re.findall(r"^parlour .*", text.replace("\\\n", ""), re.MULTILINE):
                result = cli(*shlex.split(line, comments=True)[1:])
                assert result.status == 0, f"{line}\n{result.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()
