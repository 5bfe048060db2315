"""The cheapest pairing for tables of two: a minimum-cost perfect matching."""

from turnlog_tournaments.domain.pairing.field import REACH, Field, Pairing


def best(field: Field) -> Pairing:
    count = len(field.seeds)
    near = _matching(field, REACH)
    # A pairing with a distant pair costs that and its bye, at the least.
    far = field.units.far
    bye = min(map(field.bye_cost, range(count))) // far * far if count % 2 else 0
    if count <= REACH or field.cost(near) < bye + far:
        return near
    return _matching(field, count)


def _matching(field: Field, reach: int) -> Pairing:
    import rustworkx

    count = len(field.seeds)
    costs = [
        (one, other, field.pair_cost(one, other) + field.run_cost((one, other)))
        for one in range(count)
        for other in range(one + 1, min(count, one + reach + 1))
    ]
    if count % 2:
        costs += [(place, count, field.bye_cost(place)) for place in range(count)]
    ceiling = 1 + max(cost for _, _, cost in costs)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count + count % 2))
    graph.add_edges_from([(one, other, ceiling - cost) for one, other, cost in costs])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [[place for place in pair if place < count] for pair in matching]
