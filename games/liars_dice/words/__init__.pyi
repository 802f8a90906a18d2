from .narration import DiceWords as DiceWords
from .phrasebook import DuelPhrases as DuelPhrases
from .positions import state_of as state_of
from .recorded_games import DiceRecords as DiceRecords
