"""Counter-based random streams."""

from .draws import below as below
from .draws import deal_stream as deal_stream
from .draws import draw as draw
from .draws import luck_stream as luck_stream
from .draws import uniform as uniform
