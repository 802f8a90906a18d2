"""Reads what users write in a block: names, numbers, axes, rules and strategies."""

from .game_names import game_file_in as game_file_in, game_name as game_name
from .game_names import refuse_unsolved_options as refuse_unsolved_options, rules_for as rules_for
from .game_names import titled as titled
from .lineups import Lineup as Lineup, Roster as Roster, as_table as as_table, as_text as as_text
from .lineups import count_of as count_of, plays as plays, product_of as product_of
from .lineups import seats_in as seats_in, with_strategy as with_strategy
from .parse_values import LARGEST as LARGEST, axis as axis, by_name as by_name
from .parse_values import duration as duration, is_list as is_list, located as located
from .parse_values import parse_number as parse_number, plain_name as plain_name
from .parse_values import positive_number as positive_number, whole_number as whole_number
from .parse_values import without_noise as without_noise
from .positions import read_position as read_position
from .toml_files import parse_toml as parse_toml, read_text as read_text, read_toml as read_toml
from .validate_options import allowed as allowed, limit as limit, notable as notable
from .validate_options import validated as validated
