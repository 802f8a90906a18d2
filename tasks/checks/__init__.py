"""The contract checks that `parlour check` puts a plug-in through."""

from .game_checks import check_game as check_game, games_in as games_in
from .game_checks import has_strategies as has_strategies
from .plugin_checks import Finding as Finding, check_configuration as check_configuration
from .plugin_checks import configurations_to_check as configurations_to_check
