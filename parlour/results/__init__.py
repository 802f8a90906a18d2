"""Reads the warehouse and says what it shows: tables, findings, comparisons and standings."""

from .comparisons import PlayedPair as PlayedPair
from .comparisons import compare_sql as compare_sql
from .comparisons import verdicts_on as verdicts_on
from .counters import A_FLOOR as A_FLOOR
from .counters import COUNTERS as COUNTERS
from .counters import counter_in_words as counter_in_words
from .counters import counter_rows as counter_rows
from .counters import counters_sql as counters_sql
from .exact_checks import far_from_exact as far_from_exact
from .game_catalog import Summary as Summary
from .game_catalog import catalog as catalog
from .game_catalog import figure_column as figure_column
from .game_catalog import rules_of_solve as rules_of_solve
from .outcome import Outcome as Outcome
from .outcome import say_where_results_are as say_where_results_are
from .overview import TOPICS as TOPICS
from .overview import findings_of as findings_of
from .overview import sheets as sheets
from .selection import Selection as Selection
from .selection import shown_sql as shown_sql
from .standings import ranking_sql as ranking_sql
from .summaries import sheets_of as sheets_of
from .summaries import summaries_of as summaries_of
