from .boards import Board as Board, board_of as board_of, moment_of as moment_of
from .boards import put_hand as put_hand
from .fitting import MEMORY_SIZE as MEMORY_SIZE
from .habits import HABIT_KINDS as HABIT_KINDS, draw_habits as draw_habits
from .models import MODELS as MODELS, NET as NET, SOLVE as SOLVE, Knowledge as Knowledge
from .models import has_habits as has_habits, modelled_move as modelled_move
from .models import net_policy as net_policy
from .reading_hands import KnownBot as KnownBot, Reading as Reading, no_known_bot as no_known_bot
from .reading_hands import read_hands as read_hands
