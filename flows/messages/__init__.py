"""Sends word of how a run has ended."""

from .messenger import Messenger as Messenger
from .sending import VARIABLE as VARIABLE
from .sending import Message as Message
from .sending import addresses_for as addresses_for
from .sending import send as send
