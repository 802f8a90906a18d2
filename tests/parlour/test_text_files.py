"""Sweeps, records and tables are all turned into text by one function."""

import pytest
from hypothesis import example, given, settings, strategies as st

from parlour.base import BadInput, decoded, read_users_text
from parlour.games.layout_games.policy_files import read_policy_file

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
TEXTS = [
    "aé=1",
    "Players: José, Zoë\nJosé 3x2\n",
    'name = "Größe"\n[[simulate]]\ngame = "the_game"\n',
    "# “café” – 5 €\n[[solve]]\ngame = 'spoof'",
    "infoset;action;probability\né;b;0,5\n",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=12))
@example("é")
@example("+/v8-")
@example("# coding: cp1252\né")
def test_utf8_is_never_misread(text):
    assert decoded(text.encode()) == decoded(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_file_is_read_as_editors_save_it(tmp_path, encoding, ending):
    for text in (each + padding for each in TEXTS for padding in ("", " ")):
        (tmp_path / "file").write_bytes(text.replace("\n", ending).encode(encoding))
        assert read_users_text(tmp_path / "file") == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_other_scripts_are_read_in_every_form_of_unicode(encoding):
    for text in ["Players: Иван, 花子\nИван 3x2\n花子 dudo\n", "[[solve]]\n# " + "花子は遊ぶ" * 40]:
        assert decoded(text.encode(encoding)) == text


def test_what_is_no_text_is_refused_by_name(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\x81\x8d\x90")
    with pytest.raises(BadInput, match=r"cannot read a\.txt: .* Save it as UTF-8"):
        read_users_text(tmp_path / "a.txt")


@pytest.mark.parametrize(("delimiter", "other"), [";,", ",;", "\t,", "|,"])
def test_a_mark_in_a_columns_name_is_not_taken_for_the_delimiter(tmp_path, delimiter, other):
    rows = [["infoset", "action", "probability", f"why{other} or not"], ["K", "b", "1", ""]]
    (tmp_path / "a.csv").write_text("\n".join(map(delimiter.join, rows)))
    assert read_policy_file(tmp_path / "a.csv").rows == {(None, "K"): {"b": 1}}
