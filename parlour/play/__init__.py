"""The table, at which people and strategies play a game move by move, or a stored one again."""

from .bots import Bots as Bots
from .move_tables import table_of_moves as table_of_moves
from .real_table import RealTable as RealTable, RecordFile as RecordFile
from .replays import replayed as replayed
from .rounds import SolvedRounds as SolvedRounds
from .saved_games import review_of_files as review_of_files, rules_of_record as rules_of_record
from .saved_games import table_in_file as table_in_file, text_to_save as text_to_save
from .saved_games import usual_file as usual_file
from .seating import LEVELS as LEVELS, check_keys as check_keys, seated_now as seated_now
from .seating import table_for_play as table_for_play, table_of_bots as table_of_bots
from .seating import table_taken_up as table_taken_up, with_seed as with_seed
from .states import move_of as move_of, review_of_state as review_of_state, started as started
from .stored_games import find_games as find_games, made_ready as made_ready
from .table import GameTable as GameTable
