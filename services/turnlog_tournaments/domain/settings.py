"""A tournament's settings: their defaults, and which go together."""

import msgspec

from turnlog.match import check_time_control, load_game
from turnlog.protocol import Malformed, check_text, convert
from turnlog.tournament_messages import MAX_ENTRANTS, Settings, TieBreak
from turnlog_tournaments.domain import knockout, round_robin

CYCLES = {"round_robin": 1, "double_round_robin": 2, "league": 1}
"""The formats in which all meet all, and how often."""

# Where play can go on for ever, two stubborn bots could fill Redis within their clocks.
_BOUNDS = {"lost_cities": {"turn_limit": 1000}}


def filled_in(settings: Settings) -> Settings:
    if settings.groups and settings.format == "swiss":
        settings = msgspec.structs.replace(settings, format="round_robin")
    return msgspec.structs.replace(
        settings,
        # Sorted as a replay will find them, so that views come out the same.
        options=dict(sorted((_BOUNDS.get(settings.game, {}) | settings.options).items())),
        tie_breaks=_tie_breaks(settings) if settings.tie_breaks is None else settings.tie_breaks,
        signed=settings.signed or msgspec.UNSET,
    )


def _tie_breaks(settings: Settings) -> tuple[TieBreak, ...]:
    if settings.format in knockout.FORMATS:
        return ()
    games: tuple[TieBreak, ...] = (
        ("games_won", "game_difference") if (settings.best_of or 1) > 1 else ()
    )
    if settings.format == "swiss":
        return "buchholz_cut", "buchholz", *games, "score_difference"
    return "head_to_head", *games, "sonneborn_berger", "score_difference"


def most_entrants(settings: Settings) -> int:
    if settings.format == "league":
        return round_robin.MAX_PLAYERS
    if settings.format in CYCLES:
        return min(MAX_ENTRANTS, round_robin.MAX_PLAYERS * (settings.groups or 1))
    return MAX_ENTRANTS


def check_settings(settings: Settings, game_rules: int) -> None:
    game, size = load_game(settings.game), settings.table_size
    check_text("settings.title", settings.title, 200)
    if game_rules not in game.rules:
        raise Malformed(f"This installation has no version {game_rules} of the {game.title} rules.")
    # An uneven field makes smaller tables, and so does a no-show.
    if size not in game.seats or 2 not in game.seats:
        raise Malformed(f"{game.title} cannot be played at tables of 2 to {size}.")
    options = convert(settings.options, game.options, "settings.options")
    for seats in range(2, size + 1):
        game.rules[game_rules].set_up(options, seats)
    if settings.clock:
        check_time_control(settings.clock)
    if settings.signed and settings.in_person:
        raise Malformed("`signed` does not go with `in_person`, which has no moves to sign.")
    _check_format(settings)
    _check_series(settings)


def _check_format(settings: Settings) -> None:
    format, large = settings.format, settings.table_size > 2
    if settings.rounds and format != "swiss":
        raise Malformed("`rounds` is for Swiss: the other formats take as many as they need.")
    if settings.cut and format in knockout.FORMATS:
        raise Malformed("A `cut` leads to a knockout, so it follows Swiss or a round robin.")
    if large and format in CYCLES:
        raise Malformed("A round robin is for tables of two. Use Swiss for larger tables.")
    if format == "double_elimination" and large:
        raise Malformed("A double elimination is for tables of two.")
    if format == "double_elimination" and settings.third_place:
        raise Malformed(
            "A double elimination needs no `third_place`: its losers' bracket gives one."
        )
    if settings.third_place and (large or not (settings.cut or format == "knockout")):
        raise Malformed("`third_place` needs a knockout at tables of two.")
    if settings.groups and format not in CYCLES:
        raise Malformed("`groups` play round robins, so they do not go with a knockout format.")
    if settings.groups and (settings.cut or 0) < settings.groups:
        raise Malformed(
            f"{settings.groups} `groups` need a `cut` of {settings.groups} or more, in all."
        )
    if format == "league" and not settings.ends:
        raise Malformed("A league needs `ends`: when what is unplayed is settled.")
    if format != "league" and (settings.ends or settings.unfinished):
        raise Malformed("`ends` and `unfinished` are for a league.")


def _check_series(settings: Settings) -> None:
    later = settings.best_of_knockout or 0, settings.best_of_final or 0
    longest = max(settings.best_of or 1, *later)
    if longest > 1 and settings.table_size > 2:
        raise Malformed("`best_of` is for tables of two.")
    if any(later) and not (settings.cut or settings.format in knockout.FORMATS):
        raise Malformed("`best_of_knockout` and `best_of_final` need a knockout or a `cut`.")
    if settings.drawn_series and longest == 1:
        raise Malformed("`drawn_series` needs a series: give `best_of`.")
