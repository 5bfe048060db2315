"""Settings, from `TURNLOG_*` variables or the command line's flags."""

import json
from pathlib import Path
from typing import Any, Self

import platformdirs
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from turnlog.protocol import Unavailable, Unreadable

MAX_PARTITIONS = 1024


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TURNLOG_", env_ignore_empty=True, hide_input_in_errors=True
    )

    redis_url: str | None = Field(default=None, repr=False)
    data: Path = Field(default_factory=lambda: platformdirs.user_data_path("turnlog"))
    database_url: str | None = Field(default=None, repr=False)
    key_file: Path | None = None
    partitions: int = Field(default=1, ge=1, le=MAX_PARTITIONS)
    wait_replicas: int = Field(default=0, ge=0, le=16)
    max_backlog: int = Field(default=10_000, ge=1)
    feed_length: int = Field(default=50_000, ge=1)
    lease_ms: int = Field(default=2000, ge=100, le=60_000)
    """How long a silent worker keeps a partition. All workers and a restore need the same."""
    max_open_matches: int = Field(default=250, ge=1)
    max_open_bytes: int = Field(default=2_000_000, ge=1)
    max_daily_bytes: int = Field(default=32_000_000, ge=1)
    max_waiting_reads: int = Field(default=10_000, ge=1)
    memory_percent: int = Field(default=80, ge=1, le=100)

    @classmethod
    def read(cls, **flags: Any) -> Self:
        """Flags that are not None win over the environment. Raises `Unreadable`."""
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            raise Unreadable(
                f"TURNLOG_{name.upper()} (--{name.replace('_', '-')}): {fault['msg']}."
            ) from None

    @property
    def tick_seconds(self) -> float:
        """How often a worker renews its leases."""
        return self.lease_ms / 5000

    @property
    def outage_ms(self) -> int:
        """A gap between ticks that is longer than this is given back to the clocks."""
        return self.lease_ms * 3 // 4

    @property
    def key_path(self) -> Path:
        return self.key_file or self.data / "signing.key"

    @property
    def up_path(self) -> Path:
        """Where a running `turnlog up` leaves its addresses."""
        return self.data / "up.json"

    def bus_url(self) -> str:
        """The Redis URL, or else that of the data folder's `turnlog up`."""
        if self.redis_url:
            return self.redis_url
        try:
            return str(json.loads(self.up_path.read_bytes())["redis_url"])
        except (OSError, ValueError, KeyError, TypeError):
            raise Unavailable(
                f"turnlog is not running for the data folder {self.data}. "
                "Start it with `turnlog up`, or set TURNLOG_REDIS_URL."
            ) from None
