"""All that lies face up, and how each event changes it."""

from copy import copy

from msgspec import Struct

from turnlog import Event
from turnlog_thebes import messages as m
from turnlog_thebes.archaeologist import Archaeologist
from turnlog_thebes.bags import Tokens, full_bag
from turnlog_thebes.cards import CARDS, LARGE_EXHIBITIONS, RESEARCHER_DECK, WHOLE_DECK
from turnlog_thebes.places import SITES, Place, Site
from turnlog_thebes.scoring import count_points
from turnlog_thebes.track import LAST_YEAR, TRACKS, Track
from turnlog_thebes.view_types import TurnView

PILE = 27
"""The researcher cards in each of the three piles."""


class Table(Struct):
    options: m.Options
    track: Track
    players: list[Archaeologist]
    order: list[int]
    """The seats that still have time: the rearmost first, and the top of a stack first."""
    display: list[str | None]
    exhibitions: list[str | None]
    draw_pile: int
    reserve: int
    bags: dict[Site, Tokens]
    digs_made: dict[Site, int]
    discards: list[str] = []
    researchers_in_piles: int = len(RESEARCHER_DECK)
    """In the draw pile, the reserve and the discards together."""
    reshuffles: int = 0
    exchanger: int | None = None
    exchanges: int = 0
    """How many `exchanger` has made since another player had a turn."""
    came_from: Place | None = None
    spent: tuple[str, ...] = ()
    """With `came_from`, what the turn under way did before its action."""
    last_turn: TurnView | None = None
    counted: tuple[m.Score, ...] | None = None
    """The scores, kept until something is won."""

    def __deepcopy__(self, memo: object) -> "Table":
        """By hand, since search copies often. What events only replace is shared."""
        new = copy(self)
        new.players, new.last_turn = [each.copy() for each in self.players], copy(self.last_turn)
        new.order, new.display = self.order.copy(), self.display.copy()
        new.exhibitions, new.discards = self.exhibitions.copy(), self.discards.copy()
        new.bags, new.digs_made = self.bags.copy(), self.digs_made.copy()
        return new

    @property
    def to_move(self) -> int | None:
        return self.order[0] if self.order else None

    @property
    def scores(self) -> list[int]:
        return [score.total for score in self.points()]

    def points(self) -> tuple[m.Score, ...]:
        if self.counted is None:
            self.counted = count_points(self.players)
        return self.counted

    def weeks_left(self, seat: int) -> int:
        return self.track.end - self.players[seat].time

    def exchange_weeks(self, seat: int) -> int:
        return 1 + (self.exchanges if seat == self.exchanger else 0)

    def may_stop(self, seat: int) -> bool:
        return self.options.may_stop and self.track.year(self.players[seat].time) == LAST_YEAR


def reserve_exhibitions(options: m.Options, seats: int) -> tuple[str, ...]:
    """The exhibitions that go into the third pile. The others go into the second."""
    return () if options.early_exhibitions_for_two and seats == 2 else LARGE_EXHIBITIONS


def set_up(options: m.Options, seats: int) -> Table:
    track = TRACKS[seats]
    reserve = PILE + len(reserve_exhibitions(options, seats))
    return Table(
        options=options,
        track=track,
        players=[Archaeologist(track.start) for _ in range(seats)],
        order=list(range(seats)),
        display=[None] * len(m.DISPLAY_SLOTS),
        exhibitions=[None] * len(m.EXHIBITION_SLOTS),
        draw_pile=len(WHOLE_DECK) - reserve,
        reserve=reserve,
        bags={site: full_bag(site) for site in SITES},
        digs_made=dict.fromkeys(SITES, 0),
    )


def evolve(table: Table, event: Event) -> None:
    match event:
        case m.CardRevealed():
            table.display[event.slot - 1] = event.card
            table.draw_pile -= 1
            table.researchers_in_piles -= 1
        case m.TimePassed():
            _move_marker(table, event.seat, event.time)
            if table.last_turn:
                table.last_turn.weeks = event.weeks
        case m.Travelled():
            table.players[event.seat].place = event.to
            table.came_from = event.origin
        case m.CardTaken():
            table.display[event.slot - 1] = None
            table.players[event.seat].gain(event.card)
            _note_turn(table, event.seat, "take", event.weeks).card = event.card
            if CARDS[event.card].kind in ("book", "congress"):
                table.counted = None
        case m.SiteExcavated():
            table.bags[event.site] = table.bags[event.site].without(event.found)
            table.digs_made[event.site] += 1
            table.players[event.seat].dig_up(event.site, event.found)
            _note_turn(table, event.seat, "dig", event.weeks).found = event.found
            table.counted = None
        case m.DisplayExchanged():
            table.display = [None] * len(m.DISPLAY_SLOTS)
            table.discards += event.cards
            table.researchers_in_piles += len(event.cards)
            table.exchanges, table.exchanger = table.exchange_weeks(event.seat), event.seat
            _note_turn(table, event.seat, "exchange", event.weeks)
        case m.CardSpent():
            table.players[event.seat].spend(event.card)
            table.discards.append(event.card)
            table.researchers_in_piles += 1
            table.spent += (event.card,)
        case m.ExhibitionAnnounced():
            slots = table.exhibitions
            # The push stops at the first gap. With no gap, the card in slot c leaves.
            del slots[slots.index(None) if None in slots else -1]
            slots.insert(0, event.card)
            table.draw_pile -= 1
            if event.pushed_out:
                table.discards.append(event.pushed_out)
        case m.ExhibitionHeld():
            table.exhibitions[m.EXHIBITION_SLOTS.index(event.slot)] = None
            table.players[event.seat].exhibitions.append(event.card)
            _note_turn(table, event.seat, "exhibit", event.weeks).card = event.card
            table.counted = None
        case m.PermissionsRenewed():
            table.players[event.seat].permissions = SITES
        case m.PileReshuffled():
            table.draw_pile, table.reserve, table.discards = event.cards, 0, []
            table.reshuffles += 1
        case m.Stopped():
            _move_marker(table, event.seat, table.track.end)
            if not event.forced:
                _note_turn(table, event.seat, "stop", event.weeks)
        case m.MarkerWithdrawn():
            table.players[event.seat].retired = True
            table.order = [seat for seat in table.order if seat != event.seat]


def _move_marker(table: Table, seat: int, time: int) -> None:
    players, order = table.players, table.order
    players[seat].time = time
    order.remove(seat)
    if time < table.track.end:
        behind = sum([players[other].time < time for other in order])
        order.insert(behind, seat)
    if seat != table.exchanger:
        table.exchanger, table.exchanges = None, 0


def _note_turn(table: Table, seat: int, action: m.ActionName, weeks: int) -> TurnView:
    place = table.players[seat].place
    turn = TurnView(seat, action, table.came_from or place, place, weeks, spent=table.spent)
    table.last_turn, table.came_from, table.spent = turn, None, ()
    return turn
