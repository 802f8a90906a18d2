from .bots import Bot as Bot, likeliest_total as likeliest_total
from .view import Hiding as Hiding, View as View, highest_possible as highest_possible
from .view import is_free as is_free
