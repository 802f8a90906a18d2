from .core import REAL as REAL
from .core import TEXT as TEXT
from .core import VIEWS as VIEWS
from .core import WHOLE as WHOLE
