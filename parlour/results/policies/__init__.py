"""Stored solutions and trainings, and their policies: to ask, to seat, and in words."""

from .policy import Policy as Policy, solved_policy as solved_policy, stored_policy as stored_policy
from .seats import keep_seated as keep_seated, seated_readers as seated_readers
from .sheets import policy_sheets as policy_sheets
from .solutions import read_solutions as read_solutions, solutions_for as solutions_for
from .trainings import read_trainings as read_trainings, read_weights as read_weights
