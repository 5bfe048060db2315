"""Events in words."""

from collections.abc import Sequence

from turnlog import Event, counted, listed
from turnlog_thebes import messages as m
from turnlog_thebes.bags import Tokens
from turnlog_thebes.cards import CARDS, EXHIBITIONS, title
from turnlog_thebes.wording import by_site, sources


def sentence(event: Event, names: Sequence[str]) -> str:
    match event:
        case m.CardRevealed(card=card, slot=slot):
            where = f"{CARDS[card].city.title()}, {counted(CARDS[card].weeks, 'week')}"
            return f"Slot {slot} now shows {_a_card(card)} ({where})."
        case m.ExhibitionAnnounced(card=card, pushed_out=pushed_out):
            needs = by_site(EXHIBITIONS[card].requires)
            gone = f" The {title(pushed_out)} is discarded." if pushed_out else ""
            return f"The {title(card)} calls for artifacts: {needs}.{gone}"
        case m.PileReshuffled(cards=cards, with_reserve=with_reserve):
            what = "The reserve and the discards" if with_reserve else "The discards"
            return f"{what} are shuffled into a new draw pile of {counted(cards, 'card')}."
        case m.CardSpent(seat=seat, card=card):
            return f"{names[seat]} spends {_a_card(card)}."
        case m.Travelled(seat=seat, origin=origin, to=to, weeks=weeks, by=by):
            verb = {"land": "travels", "car": "drives", "zeppelin": "flies"}[by]
            time = f" in {counted(weeks, 'week')}" if weeks else ""
            return f"{names[seat]} {verb} from {origin.title()} to {to.title()}{time}."
        case m.CardTaken(seat=seat, card=card, weeks=weeks):
            return f"{names[seat]} takes {_a_card(card)}, which costs {counted(weeks, 'week')}."
        case m.DisplayExchanged(seat=seat, weeks=weeks):
            return f"{names[seat]} exchanges the display, which costs {counted(weeks, 'week')}."
        case m.SiteExcavated():
            return _dig(event, names[event.seat])
        case m.ExhibitionHeld(seat=seat, card=card, weeks=weeks, points=points):
            return f"{names[seat]} holds the {title(card)} for {weeks} weeks and {points} points."
        case m.TimePassed(seat=seat, year=year, week=week):
            return f"{names[seat]} reaches week {week} of {year}."
        case m.PermissionsRenewed(seat=seat, year=year):
            return f"{names[seat]} has all five permissions for {year}."
        case m.Stopped(seat=seat, weeks=weeks, forced=forced):
            what = "can do nothing more, and stops" if forced else "stops"
            return f"{names[seat]} {what} with {counted(weeks, 'week')} unused."
        case m.PointsCounted(scores=scores):
            return " ".join(
                f"{name} has {counted(score.total, 'point')} ({sources(score)})."
                for name, score in zip(names, scores, strict=True)
            )
    return ""


def _a_card(card: str) -> str:
    name = "congress card" if CARDS[card].kind == "congress" else title(card)
    return name if name[0].isdigit() else f"{'an' if name[0] in 'aE' else 'a'} {name}"


def _dig(event: m.SiteExcavated, name: str) -> str:
    found = event.found
    bonus = f" Being the first here earns an artifact worth {found.bonus}." if found.bonus else ""
    return (
        f"{name} digs in {event.site.title()} for {counted(event.weeks, 'week')} with knowledge "
        f"{event.knowledge}, and draws {counted(found.count, 'token')}: {_finds(found)}.{bonus}"
    )


def _finds(found: Tokens) -> str:
    finds = []
    if found.artifacts:
        worth = listed([str(points) for points in found.artifacts])
        finds.append(f"{'artifacts' if found.artifacts[1:] else 'an artifact'} worth {worth}")
    if found.book:
        finds.append(f"a book about {found.book.title()}")
    if found.general:
        finds.append("1 general knowledge")
    if found.debris:
        finds.append(f"{found.debris} debris" if finds else "only debris")
    return "; ".join(finds)
