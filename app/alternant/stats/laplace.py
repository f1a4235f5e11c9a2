"""Logistic regression with crossed random intercepts, by the Laplace approximation that lme4's `glmer` uses.

The loss is minus the approximate log-likelihood: -log p(y | u) + ½|u|² + ½ log|H| at the `u` that is most likely.
Its parameters are the coefficients followed by the standard deviations. It is even in each of the latter, so they
need no bounds.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve, solve_triangular
from scipy.optimize import minimize

from alternant.stats.crossed import Crossing, Curvature
from alternant.stats.variables import Floats

MAX_SD = 10  # in log odds; beyond it the groups decide the outcome alone and the approximation has broken down
_TOLERANCE = 1e-4  # on the gradient, in standard errors
_NUDGE = 1e-5  # the finite difference, in standard errors


def logistic(outcome: Floats, log_odds: Floats) -> tuple[Floats, Floats, float]:
    """Each row's probability and weight, and minus the log-likelihood."""
    odds = np.exp(-np.clip(log_odds, -300, 300))
    chance = 1 / (1 + odds)
    return chance, chance * chance * odds, float(np.log1p(odds).sum() + (1 - outcome) @ np.maximum(log_odds, -300))


@dataclass(frozen=True)
class Point:
    """The loss at one value of the parameters."""

    parameters: Floats
    modes: Floats  # the most likely u
    mode_variances: Floats
    loss: float
    gradient: Floats
    weights: Floats
    curvature: Curvature


@dataclass(frozen=True)
class Solution:
    coefficients: Floats
    sd: Floats
    intercepts: list[Floats]  # by factor and level
    intercept_errors: list[Floats]
    log_likelihood: float
    covariance: Floats | None  # of the coefficients
    converged: bool


class Laplace:
    def __init__(self, matrix: Floats, outcome: Floats, crossing: Crossing) -> None:
        self._x, self._y, self._crossing = np.asfortranarray(matrix), outcome, crossing
        self._width = matrix.shape[1]

    def fit(self, coefficients: Floats, sd: Floats | None = None, *, errors: bool = True) -> Solution:
        """Starts from the given coefficients, and from `sd` if a similar model has been fitted."""
        point, converged = self._minimise(self._start(coefficients, sd))
        for factor in np.flatnonzero(np.abs(point.parameters[self._width :]) < 0.05):
            parameters = point.parameters.copy()
            parameters[self._width + factor] = 0
            boundary = self._evaluate(parameters, point.modes)
            point = boundary if boundary.loss < point.loss + 1e-7 else point
        coefficients, sd = np.split(point.parameters, [self._width])
        covariance = self._covariance(point) if errors and converged else None
        factors = [self._crossing.factor_of == factor for factor in range(len(sd))]
        return Solution(
            coefficients,
            np.abs(sd),
            [scale * point.modes[levels] for scale, levels in zip(sd, factors, strict=True)],
            [abs(scale) * np.sqrt(point.mode_variances[levels]) for scale, levels in zip(sd, factors, strict=True)],
            -point.loss,
            covariance,
            converged and (covariance is not None or not errors),
        )

    def _start(self, coefficients: Floats, sd: Floats | None) -> Point:
        """A few rough steps in everything at once, which bring the search to where the loss is nearly quadratic."""
        factor_of, factors = self._crossing.factor_of, len(self._crossing.levels)
        point = self._evaluate(
            np.concatenate([coefficients, np.ones(factors) if sd is None else np.clip(sd, 0.1, 5)]),
            np.zeros(self._crossing.size),
        )
        for _ in range(8):
            information, mode_slopes = self._information(point)
            step = -cho_solve(cho_factor(information), point.gradient)
            if -step @ point.gradient < 1:
                break
            sd = point.parameters[self._width :]
            step[self._width :] = np.clip(step[self._width :], -sd / 2, sd)
            # The data fix the intercepts more firmly than the SD that scales them.
            modes = point.modes + mode_slopes[:, : self._width] @ step[: self._width]
            candidate = self._evaluate(point.parameters + step, modes * (sd / (sd + step[self._width :]))[factor_of])
            if not candidate.loss < point.loss:
                break
            point = candidate
        return point

    def _minimise(self, start: Point) -> tuple[Point, bool]:
        """BFGS, in coordinates whose unit is about one standard error."""
        axes, mode_slopes = self._axes(start)
        best = start

        def loss_and_gradient(position: Floats) -> tuple[float, Floats]:
            nonlocal best
            parameters = start.parameters + axes @ position
            guess = best.modes + mode_slopes @ (parameters - best.parameters)
            point = self._evaluate(parameters, guess) if position.any() else start
            best = point if point.loss <= best.loss else best
            return point.loss, axes.T @ point.gradient

        def give_up_if_running_away(_position: Floats) -> None:
            if np.abs(best.parameters[self._width :]).max() > 2 * MAX_SD:
                raise StopIteration

        options = {"gtol": _TOLERANCE}
        minimize(
            loss_and_gradient,
            np.zeros(len(axes)),
            jac=True,
            method="BFGS",
            callback=give_up_if_running_away,
            options=options,
        )
        return best, bool(np.abs(axes.T @ best.gradient).max() < 100 * _TOLERANCE)

    def _covariance(self, point: Point) -> Floats | None:
        """From the Hessian in all parameters, as `summary(glmer)` has it, by differences of the exact gradient."""
        axes, mode_slopes = self._axes(point)
        free = np.concatenate([np.ones(self._width, bool), point.parameters[self._width :] != 0])
        axes = axes[:, free]
        changes = [
            self._evaluate(point.parameters + step, point.modes + mode_slopes @ step).gradient - point.gradient
            for step in _NUDGE * axes.T
        ]
        hessian = np.array(changes) @ axes / _NUDGE
        hessian = (hessian + hessian.T) / 2
        if not np.linalg.eigvalsh(hessian)[0] > 0:
            return None
        return (axes @ np.linalg.solve(hessian, axes.T))[: self._width, : self._width]

    def _axes(self, point: Point) -> tuple[Floats, Floats]:
        information, mode_slopes = self._information(point)
        return solve_triangular(np.linalg.cholesky(information).T, np.eye(len(information))), mode_slopes

    def _information(self, point: Point) -> tuple[Floats, Floats]:
        """An approximate Hessian that is always positive definite, and how the modes move with each parameter."""
        crossing, sd = self._crossing, point.parameters[self._width :]
        scale = sd[crossing.factor_of]
        weighted = self._x * point.weights[:, None]
        mixed = scale[:, None] * (crossing.gather @ weighted)
        members = crossing.factor_of[:, None] == np.arange(len(sd))
        shifts = point.weights[:, None] * (crossing.spread @ (members * point.modes[:, None]))
        pull = members * (point.modes / np.where(scale == 0, 1, scale))[:, None]
        mode_slopes = point.curvature.solve(np.hstack([-mixed, pull - scale[:, None] * (crossing.gather @ shifts)]))
        of_coefficients = self._x.T @ weighted + mixed.T @ mode_slopes[:, : self._width]
        of_coefficients += 1e-10 * np.eye(self._width)
        of_sd = 2 * ((1 - point.mode_variances) ** 2 @ members) / np.maximum(sd**2, 1e-8)
        return block_diag(of_coefficients, np.diag(np.maximum(of_sd, 0.1))), mode_slopes

    def _evaluate(self, parameters: Floats, modes: Floats) -> Point:
        crossing, sd = self._crossing, parameters[self._width :]
        scale, fixed = sd[crossing.factor_of], self._x @ parameters[: self._width]

        def penalised(modes: Floats) -> tuple[Floats, Floats, float]:
            chance, weights, loss = logistic(self._y, fixed + crossing.spread @ (scale * modes))
            return chance, weights, loss + float(modes @ modes) / 2

        chance, weights, loss = penalised(modes)
        for _ in range(100):  # Newton's method for the modes; the problem is convex
            curvature = Curvature(crossing, sd, weights)
            residuals = self._y - chance
            totals = crossing.gather @ residuals
            step = curvature.solve(scale * totals - modes)
            if np.abs(step).max() < 1e-9:
                break
            while (trial := penalised(modes + step))[2] > loss * (1 + 1e-12) and np.abs(step).max() > 1e-9:
                step /= 2
            modes, (chance, weights, loss) = modes + step, trial

        # log|H| changes with the weights, and they change both directly and through the modes.
        mode_variances, row_variances, sd_slope = curvature.inverse_parts()
        direct = weights * (0.5 - chance) * row_variances
        through_modes = curvature.solve(scale * (crossing.gather @ direct))
        by_row = direct - residuals - weights * (crossing.spread @ (scale * through_modes))
        sd_slope += np.bincount(crossing.factor_of, modes * (crossing.gather @ by_row) + through_modes * totals)
        gradient = np.concatenate([by_row @ self._x, sd_slope])
        loss += curvature.log_determinant / 2
        return Point(parameters, modes, mode_variances, loss, gradient, weights, curvature)
