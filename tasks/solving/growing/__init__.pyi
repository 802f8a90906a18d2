from .answers import chances_at as chances_at
from .policy_trees import trees_in_policies as trees_in_policies, trees_in_table as trees_in_table
from .solver import GROWING as GROWING
