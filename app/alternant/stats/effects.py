"""What a model predicts as one predictor changes, for an average verb or speaker."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from alternant.stats.estimate import Z
from alternant.stats.fit import Fit
from alternant.stats.formula import Term
from alternant.stats.variables import Factor, Floats, Variable

_GRID = 25


@dataclass(frozen=True)
class Prediction:
    value: str | float
    by: str  # the level of the second predictor, in an interaction
    probability: float
    low: float
    high: float


@dataclass(frozen=True)
class Effect:
    predictor: str
    by: str
    predictions: list[Prediction]  # without those that the data do not determine


def effects(fit: Fit) -> list[Effect]:
    """One for each predictor and each two-way interaction with a factor in it.

    Log odds are averaged over the rows, with only the predictors shown set to other values.
    """
    design = fit.design
    terms: list[Term] = [(name,) for name in design.formula.predictors]
    for term in design.formula.terms:
        if len(term) == 2 and any(map(design.levels, term)):
            # A number, or else the factor with more levels, goes along the axis.
            terms.append(tuple(sorted(term, key=lambda name: len(design.levels(name)) or np.inf))[::-1])
    found = [] if fit.separated.all() else [_effect(fit, term) for term in terms]
    return [effect for effect in found if effect.predictions]


def _effect(fit: Fit, term: Term) -> Effect:
    design, name = fit.design, term[0]
    by = term[1] if len(term) > 1 else ""
    rows = ~fit.separated
    means = design.matrix.mean(axis=0, where=rows[:, None])

    def averaged(value: str | float, level: str) -> Floats:
        variables = dict(design.variables) | {name: _all(design.variables[name], value)}
        if by:
            variables[by] = _all(design.variables[by], level)
        weights = means.copy()
        for changed in (other for other in design.formula.terms if set(other) & set(term)):
            weights[[column.term == changed for column in design.columns]] = design.block(changed, variables)[
                rows
            ].mean(0)
        return weights

    predictions = []
    for level in design.levels(by) if by else ("",):
        values: list[str | float] = list(design.levels(name))
        if values:
            weights = np.array([averaged(value, level) for value in values])
        else:
            values = np.linspace(design.numbers(name).min(), design.numbers(name).max(), _GRID).tolist()
            weights = np.linspace(averaged(values[0], level), averaged(values[-1], level), _GRID)
        log_odds, errors = fit.combination(weights)
        # A combination that no row has, and whose column was left out, cannot be predicted.
        log_odds[np.abs(weights @ fit.repeats).sum(axis=1) > 1e-8] = np.nan
        chances = expit([log_odds, log_odds - Z * errors, log_odds + Z * errors]).T.tolist()
        predictions += [
            Prediction(value, level, *ends) for value, ends in zip(values, chances, strict=True) if ends[0] >= 0
        ]
    return Effect(name, by, predictions)


def _all(like: Variable, value: str | float) -> Variable:
    if isinstance(like, Factor):
        return Factor(np.full_like(like.codes, like.levels.index(str(value))), like.levels)
    return np.full_like(like, value)
