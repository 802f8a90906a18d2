from .learned import mix_at as mix_at
from .learned import play_as_trained as play_as_trained
from .training import DiceLearning as DiceLearning
