"""Games at the terminal: played by a person, or replayed from the warehouse."""

from .against_bots import play_with_bots as play_with_bots
from .against_policy import play_against_policy as play_against_policy
from .move_tables import table_of_moves as table_of_moves
from .replays import replay_game as replay_game
from .screen import Left as Left
from .screen import TerminalScreen as TerminalScreen
