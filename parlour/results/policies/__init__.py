"""Stored solutions, and their policies: to ask, to seat, and in words."""

from .in_words import policy_sheets as policy_sheets
from .policy import Policy as Policy
from .policy import solved_policy as solved_policy
from .policy import stored_policy as stored_policy
from .solutions import keep_policy_tables as keep_policy_tables
from .solutions import read_policy_tables as read_policy_tables
from .solutions import read_solutions as read_solutions
from .solutions import solutions_for as solutions_for
