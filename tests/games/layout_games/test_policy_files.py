"""The reader of a `Mix`'s table, on tables that are made up at random."""

import csv
import io
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from parlour.base import BadInput
from parlour.games.layout_games.policy_files import read_policy_file

NAMES = st.text('ab2|,;"é ', min_size=1, max_size=5).filter(
    lambda name: name == name.strip() and '" ' not in name
)
SHARES = st.dictionaries(NAMES, st.integers(1, 9), min_size=1, max_size=3)
POLICIES = st.dictionaries(st.tuples(st.none() | st.integers(0, 3), NAMES), SHARES, max_size=4)
SPELLINGS = st.sampled_from(
    [str, float, lambda p: f"{float(p * 100)}%", lambda p: str(float(p)).replace(".", ",")]
)
HEADER = ["player", "infoset", "action", "probability", "note"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "policy.csv"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    shares=POLICIES,
    spelled=SPELLINGS,
    order=st.permutations(HEADER),
    delimiter=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from(["", "\ufeff", "sep={}\n", "A title\n\n"]),
)
def test_a_table_is_read_as_it_was_written(
    file, shares, spelled, order, delimiter, ending, quoting, above
):
    policy = {
        key: {move: Fraction(share, sum(own.values())) for move, share in own.items()}
        for key, own in shares.items()
    }
    text = io.StringIO()
    writer = csv.DictWriter(
        text, order, delimiter=delimiter, lineterminator=ending, quoting=quoting
    )
    writer.writeheader()
    for key, chances in policy.items():
        for move, chance in chances.items():
            cells = [*key, move, spelled(chance), "two\nlines"]
            writer.writerow(dict(zip(HEADER, cells, strict=True)))
    file.write_bytes((above.format(delimiter) + text.getvalue()).encode())
    assert read_policy_file(file).rows == {key: pytest.approx(own) for key, own in policy.items()}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text('01.,;/%"\n\0 e-', max_size=30))
def test_any_text_gives_rows_or_an_error_that_names_its_line(file, text):
    file.write_text(f"player,infoset,action,probability\n{text}")
    try:
        places = list(read_policy_file(file).places.values())
    except BadInput as error:
        places = [str(error)]
    for place in places:
        line = re.match(r"policy\.csv, line (\d+)", place)
        assert 2 <= int(line[1]) <= 2 + text.count("\n")
