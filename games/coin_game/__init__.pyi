from .bots import Bot as Bot
from .bots import likeliest_total as likeliest_total
from .view import Hiding as Hiding
from .view import View as View
from .view import highest_possible as highest_possible
from .view import is_free as is_free
