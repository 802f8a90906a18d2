from .spans import grid_blocks as grid_blocks
from .spans import total as total
from .spans import without as without
from .upkeep import tidy as tidy
from .writer import Writer as Writer
