"""Writes, checks, merges and prunes the result files."""

from .bundles import StoredBundle as StoredBundle, bundle_at as bundle_at
from .bundles import latest_bundles as latest_bundles, read_bundle as read_bundle
from .bundles import solutions_not_continued as solutions_not_continued
from .histogram_blocks import HISTOGRAM_TOTALS as HISTOGRAM_TOTALS, games_counted as games_counted
from .histogram_blocks import histograms_of as histograms_of
from .kept_games import files_of_games as files_of_games, games_kept as games_kept
from .kept_games import stored_games_kinds as stored_games_kinds
from .plugin_data import add_plugin_data as add_plugin_data, plugin_data_files as plugin_data_files
from .plugin_data import read_plugin_data as read_plugin_data
from .records import add_rows as add_rows, config_ids_in as config_ids_in
from .records import read_records as read_records
from .transfers import Transfer as Transfer
from .upkeep import merge_files as merge_files, prune_files as prune_files
from .writer import Writer as Writer
