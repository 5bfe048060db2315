"""Projects results, ratings and ended logs from Redis into SQL. `turnlog.history` reads them."""

from turnlog_history.archiver import Archiving as Archiving
from turnlog_history.rebuilding import rebuild as rebuild
from turnlog_history.service import serve as serve

__all__: list[str] = []
