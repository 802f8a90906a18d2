"""Pages and pictures: the report on a workspace, plots of its results, and cards to print."""

from .asked_plots import draw_plot as draw_plot
from .cards import check_card_file as check_card_file, write_card as write_card
from .page import page_templates as page_templates, refresh_report as refresh_report
from .page import write_report as write_report
