from .agents import Agent as Agent, PolicyAgent as PolicyAgent
from .compiler import PASS as PASS, Answers as Answers, Memory as Memory, Parameter as Parameter
from .compiler import Player as Player, PolicyTables as PolicyTables, Question as Question
from .compiler import Rule as Rule, Seats as Seats, Strategy as Strategy, Weights as Weights
from .compiler import compiled as compiled, data_file as data_file, kernel as kernel, rule as rule
from .contract import CHANCE as CHANCE, CHOOSE as CHOOSE, YOU as YOU, AddedLater as AddedLater
from .contract import Advice as Advice, Advising as Advising, BetOnCount as BetOnCount
from .contract import BetOnTotal as BetOnTotal, Card as Card, Chart as Chart, Deal as Deal
from .contract import Decision as Decision, Encoding as Encoding, Engine as Engine, Event as Event
from .contract import Exploiting as Exploiting, Figure as Figure, FollowedGame as FollowedGame
from .contract import Game as Game, GameState as GameState, HandValues as HandValues
from .contract import IllegalMove as IllegalMove, Ints as Ints, Layout as Layout
from .contract import Learning as Learning, Line as Line, LogitModel as LogitModel
from .contract import LogitPolicy as LogitPolicy, LogitTurn as LogitTurn, Move as Move
from .contract import Moves as Moves, NetShape as NetShape, Phrasebook as Phrasebook
from .contract import PlayedRounds as PlayedRounds, PolicySource as PolicySource
from .contract import PolicyTree as PolicyTree, Position as Position, Practice as Practice
from .contract import Printout as Printout, Prompt as Prompt, RecordFormat as RecordFormat
from .contract import Reporting as Reporting, Round as Round, Rules as Rules
from .contract import Simulation as Simulation, Size as Size, SolvedPolicy as SolvedPolicy
from .contract import Solving as Solving, SqlView as SqlView, Stake as Stake, Table as Table
from .contract import Tone as Tone, TrainedPlayer as TrainedPlayer, Words as Words
from .layout_games import Mix as Mix
from .streams import below as below, deal_stream as deal_stream, draw as draw
from .streams import luck_stream as luck_stream, uniform as uniform
