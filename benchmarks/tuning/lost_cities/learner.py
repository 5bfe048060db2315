"""Teaching a `Network`."""

from itertools import pairwise

import numpy as np

from turnlog_lost_cities.expert.policy import Network
from turnlog_lost_cities.expert.rounds import Array


class Learner(Network):
    """A network with back-propagation and the Muon optimiser."""

    def __init__(self, sizes: list[int], rng: np.random.Generator) -> None:
        super().__init__(
            [
                (rng.standard_normal((m, n), np.float32) / n**0.5, np.zeros((m, 1), np.float32))
                for n, m in pairwise(sizes)
            ]
        )
        self.layers[-1][0][:] *= 0.1
        self.momenta = [np.zeros((m, n + 1), np.float32) for n, m in pairwise(sizes)]

    def improve(self, activations: list[Array], slope: Array, rate: float) -> None:
        """One step up `slope`, the objective's gradient at the outputs."""
        slope = slope.reshape(len(slope), -1)
        for depth in reversed(range(len(self.layers))):
            (weights, bias), inputs = self.layers[depth], activations[depth]
            momentum = self.momenta[depth]
            momentum *= 0.9
            momentum += np.hstack([slope @ inputs.T, slope.sum(1, keepdims=True)])
            if depth:
                slope = weights.T @ slope
                slope *= inputs > 0
            step = rate * orthogonalised(momentum)
            weights += step[:, :-1] - 0.01 * rate * weights
            bias += step[:, -1:]


def orthogonalised(matrix: Array) -> Array:
    """With all singular values brought near 1, by Newton-Schulz iteration."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
