"""How a tile meets its neighbours, worked out once for each face.

A square's rim has twelve *ports*, three to an edge: the edge's first half, its middle and its
second half. Fields own halves; roads and cities own middles. A set of ports is a bit mask, so
"does this segment touch that feature?" is one `&`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from turnlog_carcassonne.tiles import FACES, GARDEN_FACES, STEPS, Face, Segment, Spot, opposite

NO_NEIGHBOURS = "...."
"""What an empty square needs on each edge: a terrain's letter, or a dot for anything."""


def _ports(segment: Segment) -> list[int]:
    middles = [3 * edge + 1 for edge in segment.edges]
    return middles + [3 * (half // 2) + 2 * (half % 2) for half in segment.halves]


def _mask(ports: Iterable[int]) -> int:
    return sum(1 << port for port in ports)


def _facing(port: int) -> int:
    edge, place = divmod(port, 3)
    return 3 * opposite(edge) + 2 - place


class Border(NamedTuple):
    """One edge of a face, as the square beyond it sees it."""

    dx: int
    dy: int
    their_edge: int
    terrain: str
    contacts: tuple[tuple[int, int], ...]
    """(index of our segment, the ports of theirs that it touches)."""


def _border(face: Face, edge: int) -> Border:
    masks = (
        _mask(_facing(port) for port in _ports(segment) if port // 3 == edge)
        for segment in face.segments
    )
    contacts = tuple((index, mask) for index, mask in enumerate(masks) if mask)
    return Border(*STEPS[edge], opposite(edge), face.edges[edge], contacts)


_ALL_FACES = [face for faces in (*FACES.values(), *GARDEN_FACES.values()) for face in faces]
PORTS = {face: tuple(_mask(_ports(s)) for s in face.segments) for face in _ALL_FACES}
BORDERS = {face: tuple(_border(face, edge) for edge in range(4)) for face in _ALL_FACES}


def mismatch(face: Face, needs: str) -> int | None:
    """The first edge of the face that differs from its neighbour's."""
    return next((edge for edge in range(4) if needs[edge] not in (".", face.edges[edge])), None)


class _Fits(dict[str, tuple[int, ...]]):
    """For what a square needs: each different rotation of one kind that matches."""

    def __init__(self, faces: tuple[Face, ...]) -> None:
        self._different = faces[: faces[0].kind.orientations]

    def __missing__(self, needs: str) -> tuple[int, ...]:
        self[needs] = tuple(f.rotation for f in self._different if mismatch(f, needs) is None)
        return self[needs]


FITS = {letter: _Fits(faces) for letter, faces in FACES.items()}
"""Each draw asks this of every open square, and a lookup is much quicker than a cached call."""


def reach(face: Face, ports: int, bridges: Iterable[int]) -> int:
    """All ports that would be joined to these once the face is laid.

    A bridge is the ports of one feature on the map. It can join two segments of the new tile,
    and so carry a claim from one to the other.
    """
    links = (*PORTS[face], *bridges)
    while True:
        before = ports
        for link in links:
            if link & ports:
                ports |= link
        if ports == before:
            return ports


def free_spots(face: Face, held: int, bridges: tuple[int, ...]) -> tuple[Spot, ...]:
    """The spots whose whole feature would hold no meeple, given the ports that lead to one."""
    held = reach(face, held, bridges)
    return tuple(
        spot for spot, ports in zip(face.spots, PORTS[face], strict=True) if not ports & held
    )
