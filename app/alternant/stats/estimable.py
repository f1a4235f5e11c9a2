"""What the data can estimate: columns that repeat others, and rows that the predictors separate."""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import eye_array, hstack

from alternant.stats.laplace import logistic
from alternant.stats.variables import Flags, Floats

_TOLERANCE = 1e-7  # R's, for a column to count as a combination of others


class Basis:
    """The columns that add something to those before them, which are the ones that R keeps."""

    def __init__(self, matrix: Floats) -> None:
        triangle = np.asarray(np.linalg.qr(matrix, mode="r"))  # the matrix's angles, in far fewer rows
        width = matrix.shape[1]
        self.kept = np.zeros(width, bool)
        spanned = np.zeros((len(triangle), 0))
        for index, column in enumerate(triangle.T):
            left = column - spanned @ (column @ spanned)
            left -= spanned @ (left @ spanned)  # again, for what rounding left over
            if np.linalg.norm(left) > _TOLERANCE * np.linalg.norm(column):
                self.kept[index] = True
                spanned = np.column_stack([spanned, left / np.linalg.norm(left)])
        # `matrix @ axes` has orthonormal columns, and `matrix @ blind` is zero.
        self.axes = np.zeros((width, self.kept.sum()))
        self.axes[self.kept] = np.linalg.inv(spanned.T @ triangle[:, self.kept])
        self.blind = np.eye(width)[:, ~self.kept] - self.axes @ spanned.T @ triangle[:, ~self.kept]
        sizes = np.linalg.norm(triangle, axis=0)
        self.blind[self.kept] *= np.abs(self.blind[self.kept]) * sizes[self.kept, None] > 1e-6 * sizes[~self.kept]


def plain_fit(matrix: Floats, outcome: Floats) -> tuple[Floats, bool]:
    """Coefficients without random intercepts, and whether they settled. They do unless there is separation."""
    coefficients = np.zeros(matrix.shape[1])
    chance, weights, loss = logistic(outcome, matrix @ coefficients)
    for _ in range(25):
        step = np.linalg.lstsq(matrix.T @ (matrix * weights[:, None]), (outcome - chance) @ matrix)[0]
        if np.abs(matrix @ step).max() < 0.01:
            return coefficients + step, True
        while (trial := logistic(outcome, matrix @ (coefficients + step)))[2] > loss + 1e-6:
            step /= 2
        coefficients, (chance, weights, loss) = coefficients + step, trial
    return coefficients, False


def separation(matrix: Floats, outcome: Floats, runaway: Floats) -> tuple[Flags, Floats]:
    """The rows that some direction of the coefficients predicts perfectly at no cost to the rest, and that direction.

    `runaway` is a plain fit that did not settle. Only rows that it is sure of can be separated, which keeps the
    linear programme small.
    """
    signed = matrix * (2 * outcome - 1)[:, None]
    margins = signed @ runaway
    if margins.min() > 0:
        return np.ones(len(outcome), bool), runaway / margins.min()
    directions = Basis(matrix[margins < 10]).blind
    if not directions.size:
        return np.zeros(len(outcome), bool), np.zeros(len(runaway))
    moves = signed[margins >= 10] @ directions
    directions, moves = directions / np.abs(moves).max(axis=0), moves / np.abs(moves).max(axis=0)
    moves = np.unique(moves.round(9), axis=0)
    rows, width = moves.shape
    # Move as many rows as possible by 1 or more towards their outcome, and none away from it.
    best = linprog(
        np.concatenate([np.zeros(width), -np.ones(rows)]),
        A_ub=hstack([-moves, eye_array(rows)]),
        b_ub=np.zeros(rows),
        bounds=[(None, None)] * width + [(0, 1)] * rows,
    )
    direction = directions @ best.x[:width] if best.success else np.zeros(len(runaway))
    return signed @ direction > 0.5, direction
