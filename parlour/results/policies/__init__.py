"""Stored solutions and trainings, and their policies: to ask, to seat, and in words."""

from .in_words import policy_sheets as policy_sheets
from .policy import Policy as Policy
from .policy import solved_policy as solved_policy
from .policy import stored_policy as stored_policy
from .seated import keep_seated as keep_seated
from .seated import seated_readers as seated_readers
from .solutions import read_solutions as read_solutions
from .solutions import solutions_for as solutions_for
from .trainings import read_trainings as read_trainings
from .trainings import read_weights as read_weights
