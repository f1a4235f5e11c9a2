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


@dataclass(frozen=True)
class Analysis:
    model: Model
    cross_validation: CrossValidation
    importances: list[Importance]
    effects: list[Effect]


@dataclass(frozen=True)
class Results:
    final: Analysis
    full: Analysis | None = None  # before selection, if terms were selected
    selection_p: dict[str, float | None] | None = None  # by term of the full model
    against: Nested | None = None
    notes: tuple[str, ...] = ()  # about the data


def analyse(
    formula: Formula, data: Dataset, choices: Choices, *, select: bool = False, against: Formula | None = None
) -> Results:
    full = p = None
    if select:
        selection = select_terms(formula, data.columns, Coding(choices.references))
        fit, p = selection.reduced, {":".join(term): p for term, p in selection.p.items()}
        full = Analysis(summarise(selection.full), cross_validate(selection.full, choices.seed), [], [])
    else:
        fit = fitted(formula, data, choices)
    final = Analysis(summarise(fit), cross_validate(fit, choices.seed), importances(fit), effects(fit))
    nested = compare_nested(fit.design.formula, against, data.columns) if against else None
    return Results(final, full, p, nested, tuple(data.notes))


def fitted(formula: Formula, data: Dataset, choices: Choices, *, errors: bool = True) -> Fit:
    return fit_design(build_design(formula, data.columns, Coding(choices.references)), errors=errors)
