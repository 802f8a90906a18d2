from .added_later import AddedLater as AddedLater
from .addresses import without_secrets as without_secrets
from .child_processes import end_child as end_child, end_with_parent as end_with_parent
from .child_processes import has_ended as has_ended, start_child as start_child
from .compile_events import on_compiling as on_compiling
from .error_log import logged as logged, worded as worded
from .errors import BadInput as BadInput, RunCancelled as RunCancelled, WorkFailed as WorkFailed
from .errors import quoted as quoted, unknown as unknown
from .hashing import digest as digest, sha256_of as sha256_of
from .intervals import Estimate as Estimate, Z as Z, percentage as percentage
from .outputs import check_input as check_input, is_output_at_risk as is_output_at_risk
from .outputs import never_an_input as never_an_input, not_as_input as not_as_input
from .parquet_encoding import EncodedGames as EncodedGames, write_parquet as write_parquet
from .paths import Location as Location, refuse_unless_utf8 as refuse_unless_utf8
from .paths import storable as storable
from .shared_cache import Errand as Errand, made_once as made_once
from .shared_cache import send_errands_to as send_errands_to, set_sharing as set_sharing
from .shared_options import taking as taking
from .sheet_layout import MOST_ROWS as MOST_ROWS, print_sheet as print_sheet
from .sheets import Sheet as Sheet, decimals_for as decimals_for, heading_of as heading_of
from .sheets import is_number as is_number, sheet_of as sheet_of, with_margin as with_margin
from .spans import grid_blocks as grid_blocks, total as total, union as union, without as without
from .start_up import collect_less_often as collect_less_often, lazy_exports as lazy_exports
from .start_up import without_collecting as without_collecting
from .syncing import sync as sync, write_whole as write_whole
from .terminal import LOG_LIMIT as LOG_LIMIT, plain as plain, printable as printable, say as say
from .terminal import tell as tell, wrapped as wrapped
from .text_files import decoded as decoded, read_users_text as read_users_text
from .user_cache import cache_folder as cache_folder, read_cached as read_cached
from .user_cache import write_cached as write_cached
from .wording import circle_in_words as circle_in_words, counted as counted, in_bytes as in_bytes
from .wording import in_figures as in_figures, ordinal as ordinal, spaced as spaced
from .wording import spelled as spelled, spoken_time as spoken_time
