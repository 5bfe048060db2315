"""Query parameters that a route does not take, or takes only once."""

from collections import Counter
from urllib.parse import parse_qsl, quote

from turnlog.protocol import Malformed

IGNORED_HEADER = b"turnlog-ignored-parameters"

LENIENT = frozenset(
    {
        *("page", "static_file", "openapi", "healthz", "readyz", "metrics", "options_handler"),
        *("list_games", "list_matches", "list_matches_of_game", "view_match", "legal_moves"),
        *("scene", "story", "verdict", "match_log", "picture_svg", "picture_png"),
        *("send_command", "create_match", "join_match", "make_move"),
        *("match_events", "feed", "turns"),
        *("who_am_i", "issue_token", "list_tokens", "revoke_token"),
        *("list_tournaments", "view_tournament", "send_tournament_command"),
        *("tournament_events", "tournament_log", "tournament_bundle"),
    }
)
"""The routes of 0.1.0, whose callers may rely on being answered. Add none."""

_MOST_NAMED = 8


class Query:
    def __init__(self, route: str, takes: dict[str, bool]) -> None:
        """`takes` says of each parameter whether it may be repeated."""
        self._lenient = route in LENIENT
        self._takes = takes

    def ignored(self, query: bytes) -> bytes:
        """The header's value. Raises `Malformed` instead, unless the route is lenient."""
        given = Counter(name for name, _ in parse_qsl(query.decode("latin-1"), True))
        takes = self._takes
        faults = [n for n in given if n not in takes or (given[n] > 1 and not takes[n])]
        names = [quote(name[:32], safe="") for name in faults[:_MOST_NAMED]]
        if self._lenient or not faults:
            return ", ".join(names).encode()
        if faults[0] in takes:
            raise Malformed(f"The query parameter `{names[0]}` may be given only once.")
        known = ", ".join(f"`{name}`" for name in sorted(takes)) or "none"
        raise Malformed(f"There is no query parameter `{names[0]}`. This route takes {known}.")
