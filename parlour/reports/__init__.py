"""The report: one HTML page of all that a workspace holds."""

from .page import refresh_report as refresh_report
from .page import write_report as write_report
