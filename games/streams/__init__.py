"""Counter-based random streams."""

from .draws import below as below, deal_stream as deal_stream, draw as draw
from .draws import luck_stream as luck_stream, uniform as uniform
