from .advising import WorkspacePolicies as WorkspacePolicies, advice_columns as advice_columns
from .advising import advice_for as advice_for, can_follow as can_follow
from .reviews import OnProgress as OnProgress, Review as Review, reviewed as reviewed
from .reviews import verdict_of as verdict_of
from .seated_tables import with_policies_kept as with_policies_kept
from .solved_policies import solution_for_play as solution_for_play
