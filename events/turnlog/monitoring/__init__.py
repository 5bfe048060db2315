"""What a long-lived service shows of itself: logs, health checks and metrics."""
