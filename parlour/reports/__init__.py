"""Pages and pictures: the report on a workspace, plots of its results, and cards to print."""

from .asked_plots import asked_plot as asked_plot, draw_plot as draw_plot
from .cards import check_card_file as check_card_file, write_card as write_card
from .contents import Section as Section, SectionReader as SectionReader
from .contents import latest_changes as latest_changes, read_failures as read_failures
from .page import drawings_of as drawings_of, page_templates as page_templates
from .page import refresh_report as refresh_report, write_report as write_report
from .plots import Plot as Plot
from .terms import terms_in as terms_in
