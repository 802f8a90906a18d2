"""The type of a path as users give it."""

import os

Location = str | os.PathLike[str]
