"""The rules and the notation, short enough for one chat message."""

HELP = """\
Carcassonne, by Klaus-Jürgen Wrede, for 2 to 5 players. The highest score wins.

On your turn, lay the tile in hand beside the map so that all touching edges match. You may then \
put one of your 7 meeples on that tile: in a city, on a road, in a field or in its monastery, \
provided that the whole feature holds no meeple yet. A tile that fits nowhere is replaced.

A completed feature pays whoever has most meeples on it (ties pay each in full), and its meeples \
come home:
  road       1 a tile
  city       2 a tile and 2 a pennant
  monastery  9, once all 8 squares around it are filled

When the tiles run out, unfinished roads, cities and monasteries pay 1 a tile and 1 a pennant. \
Farmers never come home: each field then pays 3 for each completed city beside it.

With The Land Surveyors, one scoring tile each for cities, roads and monasteries changes what a \
completed one pays, even to below 0. After a turn in which a meeple came home, all three give way \
to the next. They do not touch final scoring.

Expansions. river: its tiles come first, end to end, never bending the same way twice running. \
abbot: a figure for a monastery or garden; in place of a meeple, recall it to score at once. \
inns_and_cathedrals: a sixth seat; a large meeple counts as 2; an inn makes a road 2 a tile, a \
cathedral a city 3, but 0 if unfinished.

Type a square, a rotation and, for a meeple, a spot:
  1,0 r1                  no meeple
  0,-1 r2 city south
  -1,0 r0 field northwest
  0,1 monastery
  2,0 r1 road large       also: abbot, recall
The start tile is at 0,0; x grows to the east and y to the SOUTH. r0 to r3 are clockwise quarter \
turns; leave it out if only one fits. A spot is city, road, field or monastery. If the tile has \
several, add a side or corner (n, ne, e ...) as the tile lies once turned.
"""
