"""Projects results, ratings and ended logs from Redis into SQL. `turnlog.history` reads them."""

from turnlog_history.rebuilding import Rebuilt, rebuild
from turnlog_history.service import serve
