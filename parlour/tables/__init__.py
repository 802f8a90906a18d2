"""A query's rows in the formats that people read and save."""

from .formats import export as export, first_rows as first_rows
