from .strategies import Policy as Policy, one_die_if_likelier as one_die_if_likelier
from .view import Choice as Choice, Prospects as Prospects, Turn as Turn, count as count
from .view import has as has, highest as highest, total as total
