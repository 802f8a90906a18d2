from .changes import Change as Change, changes_since as changes_since, moment_meant as moment_meant
from .changes import news_in as news_in, news_in_words as news_in_words
from .comparisons import PlayedPair as PlayedPair, compare_sql as compare_sql
from .comparisons import compared_rows as compared_rows, verdict as verdict
from .counters import A_FLOOR as A_FLOOR, COUNTERS as COUNTERS
from .counters import counter_in_words as counter_in_words, counter_rows as counter_rows
from .counters import counters_sql as counters_sql
from .exact_checks import far_from_exact as far_from_exact
from .game_catalog import Summary as Summary, catalog as catalog, catalog_of as catalog_of
from .game_catalog import figure_column as figure_column, read_results as read_results
from .game_catalog import rules_of_solve as rules_of_solve
from .outcome import Outcome as Outcome, say_where_results_are as say_where_results_are
from .overview import TOPICS as TOPICS, findings_of as findings_of
from .overview import first_view_sql as first_view_sql, rows_sql as rows_sql, sheets as sheets
from .overview import views_shown as views_shown
from .playtests import playtests_sql as playtests_sql
from .pooled import SEED as SEED, SOURCE as SOURCE, STRATEGY as STRATEGY, Pooled as Pooled
from .pooled import alike_but_for as alike_but_for, read_pooled as read_pooled
from .pooled import swept_keys as swept_keys, values_of as values_of
from .rates import seconds_a_unit as seconds_a_unit
from .run_reports import RUN_HEADINGS as RUN_HEADINGS, configurations_sheet as configurations_sheet
from .run_reports import run_facts as run_facts, run_row as run_row
from .run_reports import run_starting_with as run_starting_with
from .run_reports import runs_and_schedules as runs_and_schedules
from .run_reports import schedule_in_words as schedule_in_words
from .run_reports import troubles_in_words as troubles_in_words
from .searches import SEARCHES as SEARCHES, search_result as search_result
from .selection import Selection as Selection, Topic as Topic, selection_of_run as selection_of_run
from .selection import shown_sql as shown_sql
from .standings import ranking_sql as ranking_sql
from .stored_games import description_rows as description_rows, stored_game as stored_game
from .summaries import sheets_of as sheets_of, summaries_of as summaries_of
from .trainings import TRAININGS as TRAININGS
