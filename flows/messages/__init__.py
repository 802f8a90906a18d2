"""Sends word of how a run has ended."""

from .messenger import Messenger as Messenger
from .sending import VARIABLE as VARIABLE, Message as Message, addresses_for as addresses_for
from .sending import send as send
