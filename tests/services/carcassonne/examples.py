"""Six small games for Ann and Bob: the tiles in order, and the moves."""

EXAMPLES = {
    # A city of two tiles, claimed and closed at once.
    "X1": ("E0", ["0,-1 r2 city"]),
    # One tile closes Ann's city of three tiles and a pennant, and Bob's of two.
    "X2": ("F0 B0 U0 E0 I0", ["0,-1 r1 city", "1,-1 r0", "1,0 r1", "1,-2 r3 city", "0,-2 r2"]),
    # A road of five tiles with a farmhouse and a pigsty: two of Ann's meeples, one of Bob's.
    "X3": (
        "U0 U1 U2 U3 U4 A0 A1 U6 U7",
        [
            *("0,1 r1 road", "1,0 r1", "-1,0 r1", "2,0 r1", "-2,0 r1"),
            *("2,1 r1 road", "-2,1 r3 road", "1,1 r1", "-1,1 r1"),
        ],
    ),
    # Bob closes Ann's road of two tiles.
    "X4": ("W0 A0", ["1,0 r0 road south", "1,1 r2"]),
    # Ann's monastery is surrounded. Five of the nine tiles show a road, and three a city.
    "X5": (
        "A0 U0 U1 E0 E1 U2 B0 B1",
        ["0,1 r0 monastery", "1,0 r1", "-1,0 r1", "1,1 r1", "-1,1 r3", "0,2 r0", "1,2", "-1,2"],
    ),
    # An empty city is closed between two farmers; three more features stay unfinished.
    "X6": (
        "E0 U0 B0 M0 U1",
        ["0,-1 r2 field", "1,0 r1 field north", "0,1 monastery", "0,-2 r0 city", "-1,0 r1 road"],
    ),
}
