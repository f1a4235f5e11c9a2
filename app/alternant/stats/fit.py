"""Fit a design, or some of its rows and columns, and say which coefficients the data determine.

Where predictors separate some rows, the likelihood is highest in the limit in which those rows are certain. The
other rows then decide whatever can be estimated, and the coefficients that run to infinity get no value.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from alternant.stats.crossed import Crossing
from alternant.stats.design import Design
from alternant.stats.estimable import Basis, plain_fit, separation
from alternant.stats.laplace import MAX_SD, Laplace, Solution
from alternant.stats.variables import Flags, Floats

_threads = ThreadpoolController()


@dataclass(frozen=True)
class Fit:
    """Arrays by coefficient span all the design's columns; those left out count as zero."""

    design: Design
    solution: Solution  # its coefficients are only a means to predict: see `combination`
    included: Flags  # columns asked for that are no combination of earlier ones
    repeats: Floats  # for each column asked for but not included, the combination of columns that is zero
    separated: Flags  # by row of the design
    direction: Floats  # in which the coefficients run off, if rows are separated
    blind: Floats  # changes of the coefficients that the other rows cannot see

    @property
    def reliable(self) -> bool:
        return self.solution.converged and not self.runaway

    @property
    def runaway(self) -> tuple[str, ...]:
        """A spread that is merely large has run away if it has taken a coefficient to odds that no data can show."""
        carried_off = (np.abs(self.solution.coefficients[1:]) > MAX_SD).any() and not self.separated.any()
        limit = MAX_SD / 2 if carried_off else MAX_SD
        return tuple(name for name, sd in zip(self.design.groups, self.solution.sd, strict=True) if sd > limit)

    @property
    def parameters(self) -> int:
        return int(self.included.sum()) + len(self.solution.sd)

    @property
    def aic(self) -> float:
        return 2 * (self.parameters - self.solution.log_likelihood)

    def combination(self, weights: Floats) -> tuple[Floats, Floats]:
        """The estimate and standard error of each row of `weights` times the coefficients; NaN where there is none."""
        covariance = self.solution.covariance
        if covariance is None or not self.reliable:
            return np.full(len(weights), np.nan), np.full(len(weights), np.nan)
        variances = ((weights @ covariance) * weights).sum(axis=1)
        known = (np.abs(weights @ self.blind) <= 1e-8 * (np.abs(weights) @ np.abs(self.blind))).all(axis=1)
        known &= variances > 0
        return np.where(known, weights @ self.solution.coefficients, np.nan), np.sqrt(
            np.where(known, variances, np.nan)
        )

    def coefficients(self) -> tuple[Floats, Floats]:
        return self.combination(np.eye(len(self.included)))

    def predict(self) -> Floats:
        """For every row of the design, the probability of the second outcome. An unseen group's intercept is 0."""
        matrix = self.design.matrix
        log_odds = matrix @ self.solution.coefficients + 1000 * (matrix @ self.direction).round(6)
        for group, intercepts in zip(self.design.groups.values(), self.solution.intercepts, strict=True):
            log_odds += intercepts[group.codes]
        return expit(log_odds)


# The matrices are small, and threads that wait for each other make them slower.
@_threads.wrap(limits=1)
def fit_design(
    design: Design,
    *,
    rows: Flags | None = None,
    columns: Flags | None = None,
    near: Fit | None = None,
    errors: bool = True,
) -> Fit:
    """`near` is a fit to start from. Without `errors`, only the likelihood and predictions are available."""
    rows = np.ones(len(design.y), bool) if rows is None else rows.copy()
    asked = np.ones(design.matrix.shape[1], bool) if columns is None else columns
    matrix, outcome = design.matrix[rows] * asked, design.y[rows]
    basis = whole = Basis(matrix)
    separated, direction = np.zeros(len(design.y), bool), np.zeros(len(asked))
    start, settled = plain_fit(orthonormal := matrix @ basis.axes, outcome)
    if not settled:
        certain, direction[whole.kept] = separation(matrix[:, whole.kept], outcome, (whole.axes @ start)[whole.kept])
        separated[rows] = certain
        rows &= ~separated
        matrix, outcome = matrix[~certain] * whole.kept, outcome[~certain]
        basis = Basis(matrix)
        orthonormal = matrix @ basis.axes
        start = plain_fit(orthonormal, outcome)[0] if rows.any() else np.zeros(0)

    if not rows.any():
        zeros = [np.zeros(len(group.levels)) for group in design.groups.values()]
        found = Solution(start, np.zeros(len(zeros)), zeros, zeros, 0.0, np.zeros((0, 0)), converged=True)
    elif design.groups:
        groups = design.groups.values()
        crossing = Crossing([group.codes[rows] for group in groups], [len(group.levels) for group in groups])
        sd = None
        if near and near.reliable:
            sd = near.solution.sd
            if columns is None:
                start = (matrix @ near.solution.coefficients) @ orthonormal
        found = Laplace(orthonormal, outcome, crossing).fit(start, sd, errors=errors)
    else:
        found = _without_groups(orthonormal, outcome, start)

    covariance = None if found.covariance is None else basis.axes @ found.covariance @ basis.axes.T
    solution = replace(found, coefficients=basis.axes @ found.coefficients, covariance=covariance)
    repeats, blind = whole.blind[:, asked[~whole.kept]], basis.blind[:, whole.kept[~basis.kept]]
    return Fit(design, solution, whole.kept, repeats, separated, direction, blind)


def _without_groups(matrix: Floats, outcome: Floats, start: Floats) -> Solution:
    from statsmodels.discrete.discrete_model import Logit  # slow to import, and mixed models do not need it

    with np.errstate(over="ignore"):
        result = Logit(outcome, matrix, check_rank=False).fit(start, disp=False, warn_convergence=False)
        return Solution(result.params, np.zeros(0), [], [], float(result.llf), result.cov_params(), result.converged)
