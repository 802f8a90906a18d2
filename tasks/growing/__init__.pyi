from .answers import chances_at as chances_at
from .job import GrowingJob as GrowingJob
from .policy_trees import trees_in_policies as trees_in_policies
from .policy_trees import trees_in_table as trees_in_table
from .schedule import affordable_iterations as affordable_iterations
from .schedule import reachable_target as reachable_target
