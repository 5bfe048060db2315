"""The table as plain text, narrow enough for a chat message."""

from collections.abc import Iterator
from textwrap import wrap

from turnlog import counted, listed
from turnlog_thebes.bags import DEBRIS
from turnlog_thebes.messages import EXHIBITION_SLOTS
from turnlog_thebes.places import SITES, WARSAW, Place
from turnlog_thebes.reading import mover, seats_in_order, spent_on
from turnlog_thebes.view_types import PlayerView, TableView, ThebesView
from turnlog_thebes.wording import sources


def board(view: ThebesView) -> str:
    table = view.table
    seats = seats_in_order(table)
    playing = view.status == "playing"
    blocks = [
        *(
            _player(view.players[seat], table.players[seat], playing and seat == seats[0])
            for seat in seats
        ),
        _bags(table),
    ]
    if playing:
        blocks += [_cards(table), _digs(table)]
    return "\n\n".join(text for block in blocks if (text := "\n".join(block)))


def _player(name: str, player: PlayerView, to_move: bool) -> Iterator[str]:
    when = f"week {player.week} of {player.year}" if player.week else f"start of {player.year}"
    left = "out" if player.retired else f"{counted(player.weeks_left, 'week')} left"
    yield f"{'> ' if to_move else ''}{name}: {player.place.title()}, {when}, {left}"
    yield f"  {counted(player.score.total, 'point')} ({sources(player.score)})"
    held = [
        *([f"{player.general} general knowledge"] if player.general else []),
        *(f"{site.title()} rumor" for site in player.rumors),
        *(
            counted(count, noun)
            for count, noun in (
                (player.assistants, "assistant"),
                (player.shovels, "shovel"),
                (player.special_permissions, "special permission"),
                (player.zeppelins, "zeppelin"),
                (player.cars, "car"),
                (player.congresses, "congress card"),
            )
            if count
        ),
    ]
    if held:
        yield from wrap(", ".join(held), 72, initial_indent="  ", subsequent_indent="  ")
    for site in SITES:
        if player.books[site]:
            facts = [counted(player.books[site], "book"), f"knowledge {player.knowledge[site]}"]
            if site not in player.permissions:
                facts.append("permission used")
            if player.artifacts[site]:
                facts.append("found " + " ".join(map(str, player.artifacts[site])))
            yield f"  {site.title():<12}{', '.join(facts)}"


def _bags(table: TableView) -> Iterator[str]:
    yield f"In the bags, with {DEBRIS} debris each"
    for site, bag in table.bags.items():
        things = [" ".join(map(str, bag.artifacts)) or "no artifacts"]
        things += [f"{bag.book.title()} book"] if bag.book else []
        things += ["general"] * bag.general + ["bonus"] * bool(bag.bonus)
        yield f"  {site.title():<12}{', '.join(things)}"


def _cost(table: TableView, place: Place, weeks: int) -> str:
    return f"{place.title():<7}{weeks}+{mover(table).travel[place]}"


def _cards(table: TableView) -> Iterator[str]:
    yield f"Display, with weeks+travel (pile {table.draw_pile}, reserve {table.reserve})"
    for number, card in enumerate(table.display, 1):
        if card:
            yield f"  {number}) {card.title:<21}{_cost(table, card.city, card.weeks)}"
    yield f"     {'exchange':<21}{_cost(table, WARSAW, table.exchange_weeks)}"
    for slot, show in zip(EXHIBITION_SLOTS, table.exhibitions, strict=True):
        if show:
            needs = ", ".join(f"{count} {site.title()}" for site, count in show.requires.items())
            name = f"exhibit, {show.points} points"
            yield f"  {slot}) {name:<21}{_cost(table, show.city, show.weeks)}  {needs}"


def _digs(table: TableView) -> Iterator[str]:
    if not table.digs:
        return
    longest = max(len(dig.tokens) for dig in table.digs)
    yield f"{'Tokens for weeks':<20}" + "".join(f"{weeks:>3}" for weeks in range(1, longest + 1))
    for site in SITES:
        ways = [dig for dig in table.digs if dig.site == site]
        # The plainest way and the richest: all eight would crowd out the rest of the board.
        for dig in ways[:1] + ways[1:][-1:]:
            row = "".join(f"{tokens or '-':>3}" for tokens in dig.tokens)
            name = f"{site.title()}, {mover(table).travel[site]} away" if dig is ways[0] else ""
            bag = table.bags[site]
            notes = [f"{sum(bag.artifacts) / bag.count:.1f} points a token"] if name else []
            spent = spent_on(dig) + ["special permission"] * (dig.special_permission and bool(name))
            notes += [f"with {listed(spent)}"] if spent else []
            yield f"{name:<20}{row:<{3 * longest}}  {', '.join(notes)}"
