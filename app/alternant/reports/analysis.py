"""Everything that is computed for a model's report."""

from dataclasses import dataclass

from alternant.reports.dataset import Choices, Dataset
from alternant.stats.design import Coding, build_design
from alternant.stats.effects import Effect, effects
from alternant.stats.fit import Fit, fit_design
from alternant.stats.formula import Formula
from alternant.stats.model import Model, summarise
from alternant.stats.selection import Importance, Nested, compare_nested, importances, select_terms
from alternant.stats.validation import CrossValidation, cross_validate

REFIT_LEVELS = 1500


@dataclass(frozen=True)
class Analysis:
    model: Model
    cross_validation: CrossValidation | None
    importances: list[Importance]
    effects: list[Effect]


@dataclass(frozen=True)
class Results:
    final: Analysis
    full: Analysis | None = None  # before selection, if terms were selected
    selection_p: dict[str, float | None] | None = None  # by term of the full model
    against: Nested | None = None
    notes: tuple[str, ...] = ()


def analyse(
    formula: Formula, data: Dataset, choices: Choices, *, select: bool = False, against: Formula | None = None
) -> Results:
    full, p, notes = None, None, list(data.notes)
    if select:
        selection = select_terms(formula, data.columns, Coding(choices.references))
        fit, p = selection.reduced, {":".join(term): p for term, p in selection.p.items()}
    else:
        fit = fitted(formula, data, choices)
    refits = fit.reliable and fit.design.crossed_levels <= REFIT_LEVELS
    if fit.reliable and not refits:
        notes.append(
            "There are no likelihood-ratio tests and no cross-validation: with over "
            f"{REFIT_LEVELS:,} levels in the random intercepts other than the largest, the refits would take too long."
        )
    if select:
        full = Analysis(
            summarise(selection.full), cross_validate(selection.full, choices.seed) if refits else None, [], []
        )
    folds, ranks = (cross_validate(fit, choices.seed), importances(fit)) if refits else (None, [])
    nested = compare_nested(fit.design.formula, against, data.columns) if against else None
    return Results(Analysis(summarise(fit), folds, ranks, effects(fit)), full, p, nested, tuple(notes))


def fitted(formula: Formula, data: Dataset, choices: Choices, *, errors: bool = True) -> Fit:
    return fit_design(build_design(formula, data.columns, Coding(choices.references)), errors=errors)
