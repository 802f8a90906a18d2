"""The server of `parlour serve`: the lab and the table, as pages."""

from .app import create_app as create_app
from .server import serve as serve
