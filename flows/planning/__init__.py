"""A sweep, less what is stored, as jobs and what each waits for."""

from .entries import Entry as Entry
from .plan import Plan as Plan
from .plan import Planned as Planned
from .stored import StoredInWorkspace as StoredInWorkspace
