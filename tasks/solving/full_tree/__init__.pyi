from .best_response import judge as judge, shortfalls as shortfalls
from .solver import FULL_TREE_SOLVERS as FULL_TREE_SOLVERS
from .tree_walk import scratch_for as scratch_for
