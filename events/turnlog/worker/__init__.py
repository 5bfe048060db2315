"""The worker: takes commands off the bus, has them answered, and commits each batch at once."""

from turnlog.worker.service import Worker
