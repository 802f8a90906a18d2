from .features import Choice as Choice, choice_for as choice_for, move_at as move_at
from .learned import LEAST_PLAYED as LEAST_PLAYED, play_as_trained as play_as_trained
from .learned import policy_at as policy_at
from .rewards import reward_of as reward_of
from .training import DiceLearning as DiceLearning
