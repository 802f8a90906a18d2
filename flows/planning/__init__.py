"""A sweep, less what is stored, as jobs and what each waits for."""

from .entries import Entry as Entry
from .plan import Plan as Plan, Planned as Planned
from .stored import StoredInWorkspace as StoredInWorkspace
from .time_shares import refuse_endless_wait as refuse_endless_wait
from .time_shares import stops_for_awaited as stops_for_awaited
