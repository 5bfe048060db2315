"""The parameters that several routes share."""

from typing import Annotated

from litestar.params import HeaderParameter, PathParameter, QueryParameter

from turnlog.bus import MAX_PAGE
from turnlog.protocol import Status

MATCH = "/v1/{game:str}/matches/{match_id:str}"
_LARGEST = 2**53 - 1

GameName = Annotated[str, PathParameter(description="The game's name.")]
MatchId = Annotated[str, PathParameter(description="The id of the match or tournament.")]
AtVersion = Annotated[
    int | None, QueryParameter(ge=1, le=_LARGEST, description="Default: the latest.")
]
AfterVersion = Annotated[
    int, QueryParameter(ge=0, le=_LARGEST, description="Only what came after this version.")
]
Viewer = Annotated[
    str | None,
    QueryParameter(
        description="Whose view. Until the end, this needs a token that speaks for them."
    ),
]
Games = Annotated[list[str] | None, QueryParameter(description="Default: every game.")]
Statuses = Annotated[list[Status] | None, QueryParameter(description="Default: any.")]
Seated = Annotated[str | None, QueryParameter(description="Only those with this player.")]
PageSize = Annotated[int, QueryParameter(ge=1, le=MAX_PAGE)]
Cursor = Annotated[str | None, QueryParameter(description="The `next` of the page before.")]
IdempotencyKey = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key",
        description="The command's id. A repeat changes nothing and gives the first outcome.",
    ),
]
LastEventId = Annotated[
    str | None, HeaderParameter(name="Last-Event-ID", description="Resume after this event.")
]
AfterId = Annotated[
    str | None, QueryParameter(description="Like `Last-Event-ID`, which wins if both are given.")
]
