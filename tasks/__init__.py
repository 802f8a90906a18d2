"""The work, free of Prefect and DuckDB: what all kinds share, and a folder for each. Private."""

from .block import Block as Block, Ended as Ended, Goal as Goal, RunContext as RunContext
from .block import Skipped as Skipped, Steps as Steps, Upcoming as Upcoming
from .block import refuse_too_many as refuse_too_many
from .configuration import PLAYTEST as PLAYTEST, PLAYTEST_OF_SKILL as PLAYTEST_OF_SKILL
from .configuration import Configuration as Configuration, SeatChoice as SeatChoice
from .configuration import rules_in_label as rules_in_label, table_label as table_label
from .configuration import unmarked as unmarked
from .cpu_time import add_cpu_time as add_cpu_time
from .estimates import estimate as estimate, exact_value as exact_value
from .estimates import furthest_by_chance as furthest_by_chance
from .estimates import is_interval_sound as is_interval_sound
from .job import Bundle as Bundle, Job as Job, Output as Output, Pace as Pace, Printed as Printed
from .job import Records as Records, Work as Work, WorkerData as WorkerData
from .job import WorkerMemory as WorkerMemory
from .kept_on_worker import drop as drop, keep as keep, kept as kept, take as take
from .leads import Lead as Lead
from .pinned_versions import with_pinned_versions as with_pinned_versions
from .races import RISK as RISK, Race as Race
from .request import AnyRequest as AnyRequest, Request as Request, Rows as Rows
from .stored import DealScores as DealScores, ReadCheckpoint as ReadCheckpoint
from .stored import Solution as Solution, Stored as Stored, StoredGames as StoredGames
from .stored import Training as Training
from .worker import OtherCode as OtherCode, Performed as Performed, code_stamp as code_stamp
from .worker import perform as perform
