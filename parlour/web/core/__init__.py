"""What the lab's pages and the table's share: access, requests, templates and long work."""

from .access import Access as Access, Gate as Gate
from .background import Background as Background, Progress as Progress, Work as Work
from .offers import Offers as Offers
from .visits import MOST_BODY_BYTES as MOST_BODY_BYTES, NotFound as NotFound, Site as Site
from .visits import Visit as Visit, route as route
