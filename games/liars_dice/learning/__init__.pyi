from .learned import mix_at as mix_at, play_as_trained as play_as_trained
from .training import DiceLearning as DiceLearning
