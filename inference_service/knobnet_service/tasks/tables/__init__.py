"""The one reader of CSV and xlsx files, as people really save them, and what turns their rows into inputs."""

from knobnet_service.tasks.tables.layout import read_table
from knobnet_service.tasks.tables.table import Table

__all__ = ["Table", "read_table"]
