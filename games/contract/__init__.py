"""All that the rest of Parlour knows of a game. It loads neither Numba nor NumPy."""

from parlour.base import AddedLater as AddedLater

from .advising import Advice as Advice, Advising as Advising, PolicySource as PolicySource
from .advising import Position as Position, SolvedPolicy as SolvedPolicy
from .advising import TrainedPlayer as TrainedPlayer, refuse_repeats as refuse_repeats
from .coaching import Card as Card, Decision as Decision
from .encoding import Encoding as Encoding, flags as flags
from .engine import Engine as Engine, IllegalMove as IllegalMove, Ints as Ints, Moves as Moves
from .engine import PlayedRounds as PlayedRounds, Table as Table, root_key as root_key
from .exploiting import Exploiting as Exploiting
from .game import Game as Game
from .layout import CHANCE as CHANCE, CHOOSE as CHOOSE, BetOnCount as BetOnCount
from .layout import BetOnTotal as BetOnTotal, Deal as Deal, Layout as Layout, Move as Move
from .layout import Size as Size, Stake as Stake
from .layout_checks import Turns as Turns, all_deals as all_deals, chances_of as chances_of
from .layout_checks import layout_mistake as layout_mistake
from .layout_checks import refuse_unless_zero_sum as refuse_unless_zero_sum, turns_of as turns_of
from .learning import Learning as Learning, NetShape as NetShape, Practice as Practice
from .logit_model import HandValues as HandValues, LogitModel as LogitModel
from .logit_model import LogitPolicy as LogitPolicy, LogitTurn as LogitTurn
from .options import Rules as Rules, RulesT as RulesT
from .phrasebook import Phrasebook as Phrasebook, mix_in_words as mix_in_words
from .policy_tree import SLIP as SLIP, PolicyTree as PolicyTree
from .record_format import FollowedGame as FollowedGame, RecordFormat as RecordFormat
from .registry import CarriedGame as CarriedGame, advising_of as advising_of
from .registry import all_games as all_games, dealt as dealt, game_named as game_named
from .registry import known_games as known_games, set_stored_games as set_stored_games
from .registry import simulation_of as simulation_of, solving_of as solving_of
from .registry import warnings_about as warnings_about
from .reporting import Chart as Chart, Figure as Figure, Printout as Printout
from .reporting import Reporting as Reporting, SqlView as SqlView
from .reporting import without_options as without_options
from .round import Round as Round, round_at as round_at
from .sides import SIDE_COLUMNS as SIDE_COLUMNS, STRATEGY_OF_PLAYER as STRATEGY_OF_PLAYER
from .sides import sides_sql as sides_sql
from .simulation import Simulation as Simulation
from .solving import Solving as Solving
from .state import Event as Event, GameState as GameState
from .words import YOU as YOU, Line as Line, Prompt as Prompt, Tone as Tone, Words as Words
from .words import numbers_in as numbers_in, yes_or_no as yes_or_no
