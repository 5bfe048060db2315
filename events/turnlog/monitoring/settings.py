"""The settings that only long-lived services have."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from turnlog.runtime import Settings

_AnyCase = BeforeValidator(lambda text: str(text).lower())


class ServiceSettings(Settings):
    health_port: int | None = Field(default=None, ge=0, le=65535)
    health_host: str = "127.0.0.1"
    log_format: Annotated[Literal["text", "json"], _AnyCase] = "text"
    # Libraries log whole messages at their debug level, so there is none.
    log_level: Annotated[Literal["info", "warning", "error"], _AnyCase] = "info"
