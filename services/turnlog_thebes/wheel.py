"""How knowledge, weeks and helpers turn into tokens drawn."""

MAX_KNOWLEDGE = 12
MAX_WEEKS = 12

WHEEL = {
    1: (0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2),
    2: (0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2),
    3: (0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4),
    4: (0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5),
    5: (1, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8),
    6: (1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 7, 8),
    7: (1, 2, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9),
    8: (1, 3, 4, 5, 5, 6, 6, 7, 8, 9, 9, 10),
    9: (2, 3, 5, 5, 6, 6, 7, 8, 9, 9, 10, 10),
    10: (2, 3, 5, 5, 6, 7, 8, 9, 9, 10, 10, 10),
    11: (2, 4, 5, 6, 6, 7, 8, 9, 10, 10, 10, 10),
    12: (3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 10),
}
"""By knowledge: the tokens for 1 to 12 weeks of digging."""

TEAM_BONUS = (0, 0, 1, 2, 2, 3, 4)
"""By assistants or shovels held: 1 for a pair and 2 for a trio, split the best way."""


def total_knowledge(specific: int, general: int) -> int:
    """General knowledge counts only as far as specific knowledge matches it."""
    return min(MAX_KNOWLEDGE, specific + min(general, specific))


def tokens_drawn(knowledge: int, weeks: int, extra: int) -> int:
    """0 means that the dig is not allowed: shovels only add to what the wheel gives."""
    tokens = WHEEL[knowledge][weeks - 1]
    return tokens + extra if tokens else 0


def shortest_dig(knowledge: int) -> int:
    return WHEEL[knowledge].count(0) + 1
