from .best_solves import SolveRevisions as SolveRevisions, best_first as best_first
from .best_solves import playable_solves as playable_solves, rules_key as rules_key
from .connection import Connection as Connection, connect as connect, constant as constant
from .connection import identifier as identifier, literal as literal, named_rows as named_rows
from .connection import over_tables as over_tables
from .kinds import BUNDLE_KIND_NAMED as BUNDLE_KIND_NAMED, BUNDLE_KINDS as BUNDLE_KINDS
from .kinds import CHECKPOINTS as CHECKPOINTS, CONFIGS as CONFIGS, DESCRIPTIONS as DESCRIPTIONS
from .kinds import EXACT as EXACT, EXPLOITS as EXPLOITS, HEAD_TO_HEAD as HEAD_TO_HEAD
from .kinds import HISTOGRAMS as HISTOGRAMS, NEWS as NEWS, PLAYED_VERSION as PLAYED_VERSION
from .kinds import PLUGIN_FILES as PLUGIN_FILES, PLUGINS as PLUGINS, REAL as REAL
from .kinds import RECORD_KIND_NAMED as RECORD_KIND_NAMED, RECORD_KINDS as RECORD_KINDS
from .kinds import RUN_CONFIGS as RUN_CONFIGS, SOLUTIONS as SOLUTIONS, STANDINGS as STANDINGS
from .kinds import TEXT as TEXT, TIME as TIME, TRAININGS as TRAININGS, WHOLE as WHOLE
from .kinds import BundleKind as BundleKind, Columns as Columns, GamesKind as GamesKind
from .kinds import RecordKind as RecordKind
from .living_locks import holding as holding, is_held as is_held
from .run_records import KILLED as KILLED, RUN_COLUMNS as RUN_COLUMNS, Run as Run
from .run_records import RunRecord as RunRecord, Status as Status, new_run_id as new_run_id
from .run_records import read_runs as read_runs, run_locks as run_locks, save_run as save_run
from .run_records import settle_runs as settle_runs
from .schedule_notices import Notice as Notice, ScheduleState as ScheduleState
from .schedule_notices import has_started_since as has_started_since, post_notice as post_notice
from .schedule_notices import posted_notice as posted_notice, schedule_file as schedule_file
from .schedule_notices import schedule_states as schedule_states
from .workspace import OtherWorkspace as OtherWorkspace, Workspace as Workspace, remove as remove
from .workspace import workspace_at as workspace_at
