from .authored import STARTER as STARTER, game_of_class as game_of_class
from .authored import games_among as games_among, stored_name as stored_name
from .descriptions import NAME as NAME, Description as Description
from .mistakes import Inspection as Inspection, fingerprints as fingerprints
from .open_spiel_games import OPEN_SPIEL as OPEN_SPIEL, OpenSpielGame as OpenSpielGame
from .simulation import PlainSimulation as PlainSimulation
from .state import PlainState as PlainState
from .stored import described_game as described_game
