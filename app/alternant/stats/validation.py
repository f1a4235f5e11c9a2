"""How well a model predicts: on the rows that it was fitted to, and on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from alternant.stats.fit import Fit, fit_design
from alternant.stats.variables import Floats

FOLDS = 10
SEED = 1


@dataclass(frozen=True)
class Spread:
    """Over the folds in which the quantity is defined."""

    mean: float
    sd: float
    folds: int


@dataclass(frozen=True)
class CrossValidation:
    folds: int
    seed: int
    accuracy: Spread | None
    concordance: Spread | None
    p: dict[str, Spread | None]  # by coefficient


def accuracy(outcome: Floats, chance: Floats) -> float:
    return float(np.mean((chance > 0.5) == outcome))


def concordance(outcome: Floats, chance: Floats) -> float:
    """The share of pairs with different outcomes that the model ranks correctly. Ties count half."""
    chance = chance.round(12)  # equal rows must tie, whatever the order in which their terms were added
    ones, zeros = chance[outcome == 1], np.sort(chance[outcome == 0])
    if not len(ones) or not len(zeros):
        return np.nan
    return float((zeros.searchsorted(ones, "left") + zeros.searchsorted(ones, "right")).mean() / (2 * len(zeros)))


def wald_p(estimates: Floats, errors: Floats) -> Floats:
    return 2 * ndtr(-np.abs(estimates / errors))


def cross_validate(fit: Fit, seed: int = SEED) -> CrossValidation:
    """Refits without each fold in turn. Folds are stratified by outcome."""
    design = fit.design
    shuffled = np.random.default_rng(seed).permutation(len(design.y))
    fold_of = np.empty(len(shuffled), int)
    fold_of[shuffled[np.argsort(design.y[shuffled], kind="stable")]] = np.arange(len(shuffled)) % FOLDS
    folds = min(FOLDS, len(shuffled))
    scores = np.full((folds, 2 + len(design.columns)), np.nan)
    for fold in range(folds):
        held_out = fold_of == fold
        refit = fit_design(design, rows=~held_out, near=fit)
        if refit.reliable:
            outcome, chance = design.y[held_out], refit.predict()[held_out]
            scores[fold] = accuracy(outcome, chance), concordance(outcome, chance), *wald_p(*refit.coefficients())
    accuracies, concordances, *p = (_spread(values[~np.isnan(values)]) for values in scores.T)
    return CrossValidation(folds, seed, accuracies, concordances, dict(zip(design.names, p, strict=True)))


def _spread(values: Floats) -> Spread | None:
    return Spread(float(values.mean()), float(values.std(ddof=1)), len(values)) if len(values) > 1 else None
