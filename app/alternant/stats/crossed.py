"""The linear algebra of crossed random intercepts.

The intercepts are `sd * u`, with `u` standard normal. The curvature of the penalised likelihood in `u` is
H = I + A'WA, where A picks and scales each row's intercepts. A row has one level of each factor, so the block of
the largest factor is diagonal, and only the Schur complement of the others has to be factorised:

    H = [[D, B], [B', C]]        S = C - B' D⁻¹ B
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from alternant.stats.variables import Floats, Ints


class Crossing:
    """Which level of each factor each row has. Levels are numbered through all factors, the largest one's first."""

    def __init__(self, codes: Sequence[Ints], sizes: Sequence[int]) -> None:
        order = sorted(range(len(sizes)), key=lambda factor: -sizes[factor])
        self.largest, self.others = order[0], order[1:]
        self.factor_of = np.repeat(order, [sizes[factor] for factor in order])
        self.size, self.split = len(self.factor_of), sizes[self.largest]
        self.rest = self.size - self.split
        self.levels = [code + np.argmax(self.factor_of == factor) for factor, code in enumerate(codes)]
        rows, width = len(codes[0]), len(codes)
        entries = np.ones(rows * width), np.column_stack(self.levels).ravel(), np.arange(rows + 1) * width
        self.spread = sparse.csr_array(entries, shape=(rows, self.size))  # levels to rows
        self.gather = self.spread.T  # rows to levels
        if self.others:
            self._find_cells()

    def _find_cells(self) -> None:
        """Where each row's weight goes in B and in C. The patterns never change, so they are worked out once."""
        within = {factor: self.levels[factor] - self.split for factor in self.others}
        cells = [self.levels[self.largest] * self.rest + within[factor] for factor in self.others]
        self.b_cells, cell_of = np.unique(cells, return_inverse=True)
        self.b_cell_of = cell_of.reshape(len(cells), -1)
        self.b_rows, self.b_columns = np.divmod(self.b_cells, self.rest)
        self.b_starts = np.searchsorted(self.b_rows, np.arange(self.split + 1))
        self.c_cell_of = {(a, b): within[a] * self.rest + within[b] for a, b in permutations(self.others, 2)}


class Curvature:
    """H, factorised, for given standard deviations and row weights."""

    def __init__(self, crossing: Crossing, sd: Floats, weights: Floats) -> None:
        self._crossing, self._sd, self._weights = crossing, sd, weights
        self._scale = scale = sd[crossing.factor_of]
        self._totals = crossing.gather @ weights
        diagonal = 1 + scale**2 * self._totals
        self._d = diagonal[: crossing.split]
        self.log_determinant = float(np.log(self._d).sum())
        if not crossing.others:
            return
        self._b_totals = sum(np.bincount(cells, weights, len(crossing.b_cells)) for cells in crossing.b_cell_of)
        b = self._b_totals * sd[crossing.largest] * scale[crossing.split + crossing.b_columns]
        shape = crossing.split, crossing.rest
        self._g = sparse.csr_array((b / self._d[crossing.b_rows], crossing.b_columns, crossing.b_starts), shape)
        self._g_transposed = self._g.T
        dense_b = np.zeros(shape)
        dense_b.ravel()[crossing.b_cells] = b
        schur = -(self._g_transposed @ dense_b)
        schur.ravel()[:: crossing.rest + 1] += diagonal[crossing.split :]
        for (first, second), cells in crossing.c_cell_of.items():
            np.add.at(schur.ravel(), cells, weights * (sd[first] * sd[second]))
        self._root, _ = lapack.dpotrf(schur.T, overwrite_a=True)
        self.log_determinant += 2 * float(np.log(self._root.diagonal()).sum())

    def solve(self, right: Floats) -> Floats:
        """H⁻¹ times a vector or a matrix."""
        top, bottom = right[: self._crossing.split], right[self._crossing.split :]
        scaled = (top.T / self._d).T
        if not self._crossing.others:
            return scaled
        solved, _ = lapack.dpotrs(self._root, bottom - self._g_transposed @ top)
        return np.concatenate([scaled - self._g @ solved, solved])

    def inverse_parts(self) -> tuple[Floats, Floats, Floats]:
        """All that is needed of H⁻¹: its diagonal, the diagonal of A H⁻¹ A', and the slope of ½ log|H| in each SD."""
        crossing, sd = self._crossing, self._sd
        diagonal = 1 / self._d
        row_variance = np.zeros(len(self._weights))
        slope = np.zeros(len(sd))
        pairs = {}  # for two different factors, the entry of H⁻¹ at each row's two levels
        if crossing.others:
            upper, _ = lapack.dpotri(self._root)
            inverse = upper + upper.T
            np.fill_diagonal(inverse, upper.diagonal())
            corner = -(self._g @ inverse).ravel()[crossing.b_cells]
            diagonal -= np.bincount(crossing.b_rows, corner * self._g.data, crossing.split)
            diagonal = np.concatenate([diagonal, inverse.diagonal()])
            for factor, cells in zip(crossing.others, crossing.b_cell_of, strict=True):
                pairs[crossing.largest, factor] = corner[cells]
            pairs |= {(a, b): inverse.ravel()[cells] for (a, b), cells in crossing.c_cell_of.items() if a < b}
        for (first, second), entries in pairs.items():
            row_variance += 2 * sd[first] * sd[second] * entries
            slope[[first, second]] += sd[[second, first]] * (self._weights @ entries)
        row_variance += crossing.spread @ (self._scale**2 * diagonal)
        slope += np.bincount(crossing.factor_of, self._scale * diagonal * self._totals, len(sd))
        return diagonal, row_variance, slope
