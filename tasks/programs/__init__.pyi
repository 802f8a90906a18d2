from .files import PROGRAM as PROGRAM, is_program as is_program, read_program as read_program
from .files import split_command as split_command
from .player import Program as Program, has_program as has_program, program_of as program_of
from .process import ProgramFault as ProgramFault, TimeLimits as TimeLimits, running as running
