from .orders import TIME_TO_STORE as TIME_TO_STORE
from .orders import ScheduleOrders as ScheduleOrders
from .serving import Schedule as Schedule
from .times import Timetable as Timetable
from .turns import turn_on_schedule as turn_on_schedule
