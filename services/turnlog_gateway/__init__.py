"""HTTP, server-sent events and the web page: a thin client of the bus that knows no game."""

from turnlog_gateway.views.standalone import replay_page

__all__ = ["replay_page"]
