from .api import BadInput as BadInput
from .api import WorkFailed as WorkFailed
from .api import compare as compare
from .api import policy as policy
from .api import run as run
from .api import simulate as simulate
from .api import solve as solve
from .api import sql as sql
