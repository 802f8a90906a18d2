from ._api import BadInput as BadInput
from ._api import WorkFailed as WorkFailed
from ._api import compare as compare
from ._api import run as run
from ._api import simulate as simulate
from ._api import solve as solve
from ._api import sql as sql
