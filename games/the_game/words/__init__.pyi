from .narration import TheGameWords as TheGameWords
from .position import state_of as state_of
