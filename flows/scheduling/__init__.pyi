from .failed_starts import telling_of_a_failed_start as telling_of_a_failed_start
from .orders import TIME_TO_STORE as TIME_TO_STORE, ScheduleOrders as ScheduleOrders
from .serving import Schedule as Schedule
from .systemd_units import ENVIRONMENT_FILE as ENVIRONMENT_FILE, unit_name as unit_name
from .systemd_units import unit_of as unit_of, variables_in_use as variables_in_use
from .times import Timetable as Timetable
from .turns import turn_on_schedule as turn_on_schedule
