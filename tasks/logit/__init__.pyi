from .budget import affordable_steps as affordable_steps
from .job import LogitJob as LogitJob
