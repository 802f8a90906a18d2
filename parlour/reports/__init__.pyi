from .page import write_report as write_report
from .refresh import refreshing_report as refreshing_report
