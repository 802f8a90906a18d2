from .narration import DiceWords as DiceWords
from .phrasebook import DuelPhrases as DuelPhrases
from .positions import dice_left_in as dice_left_in, state_of as state_of
from .recorded_games import DiceRecords as DiceRecords
