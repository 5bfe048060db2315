"""A tiny game with no secrets, for two to four: step 1 to 3 spaces; the first to 12 ends it."""

from msgspec import Struct

from turnlog import Action, Event, Game, IllegalMove, Malformed, Rules


class Options(Struct, forbid_unknown_fields=True):
    pass


class Walk(Action, tag="walk"):
    spaces: int


class Walked(Event, tag="walked"):
    spaces: int


class Dropped(Event, tag="dropped"):
    seat: int


class Track(Struct):
    scores: list[int]
    out: list[int]
    to_move: int | None = 0


def decide(track, hidden, seat, walk):
    # Any longer stride is cut short: another way to write the listed move of 3.
    if walk.spaces < 1:
        raise IllegalMove("Walk forwards.")
    yield Walked(min(walk.spaces, 3))


def evolve(track, event):
    if isinstance(event, Walked):
        track.scores[track.to_move] += event.spaces
    else:
        track.out.append(event.seat)
        if event.seat != track.to_move:
            return
    seats = len(track.scores)
    following = [(track.to_move + step) % seats for step in range(1, seats + 1)]
    waiting = [seat for seat in following if seat not in track.out]
    track.to_move = None if max(track.scores) >= 12 else waiting[0]


def parse(text, view):
    if text not in ("1", "2", "3"):
        raise Malformed("Type 1, 2 or 3.")
    return Walk(int(text))


RULES = Rules(
    set_up=lambda options, seats: Track([0] * seats, []),
    hide=lambda *_: (),
    start=lambda *_: (),
    decide=decide,
    evolve=evolve,
    follow=lambda *_: None,
    legal=lambda *_: [Walk(1), Walk(2), Walk(3)],
    view=lambda track: track,
    retire=lambda track, hidden, seat: [Dropped(seat)],
)

RACE = Game(
    name="race",
    title="Race",
    seats=range(2, 5),
    rules={1: RULES},
    options=Options,
    deal=None,
    moves=(Walk,),
    events=(Walked, Dropped),
    table_view=Track,
    parse=parse,
    notate=lambda walk, view: str(walk.spaces),
    sentence=lambda event, names: "",
    board=lambda view: str(view.scores),
    help="Type 1, 2 or 3.",
)
