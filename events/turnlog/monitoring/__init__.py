"""What a long-lived service shows of itself: logs, health checks and metrics."""

from turnlog.monitoring.health import Health, serving
from turnlog.monitoring.logs import log_stray, set_up_logging
from turnlog.monitoring.settings import ServiceSettings
