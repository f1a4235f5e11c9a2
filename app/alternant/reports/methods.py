"""The methods paragraph, from what was really done."""

from importlib.metadata import version

from alternant.reports.analysis import Results
from alternant.reports.dataset import Dataset
from alternant.reports.report import percent, shown
from alternant.stats.diagnostics import listed
from alternant.stats.model import ALPHA, Model


def methods_paragraph(results: Results, data: Dataset) -> str:
    model, first = results.final.model, (results.full or results.final).model
    (other, others), (predicted, hits) = ((data.outcome_name(value), rows) for value, rows in model.outcomes.items())
    kind = "mixed-effects logistic regression (Laplace approximation)" if model.groups else "logistic regression"
    sentences = [
        data.origin,
        f"{model.dropped_rows:,} rows with missing values were dropped." if model.dropped_rows else "",
        f"We fitted a {kind} in Alternant {version('alternant')} to {model.rows:,} instances, "
        f"predicting {predicted} (n = {hits:,}) against {other} (n = {others:,}).",
        f"The fixed {'effects were' if len(first.formula.terms) > 1 else 'effect was'} {_terms(first, data)}.",
    ]
    if model.groups:
        groups = (f"{group.name} ({group.levels:,} levels, SD {shown(group.sd)})" for group in model.groups)
        sentences.append(f"There were random intercepts for {listed(groups)}.")
    if results.full:
        sentences += [
            f"Following Theijssen et al., we removed at once all terms with p ≥ {ALPHA} that were not part of a "
            "significant interaction, and refitted.",
            "Factors in interactions were sum-coded for this." if first.sum_coded else "",
            f"That left {_terms(model, data)}.",
        ]
    references = [
        f"{levels[0]} ({data.phrase(name)})" for name, levels in model.levels.items() if name not in model.sum_coded
    ]
    if references:
        sentences.append(
            f"{'Reference levels were' if references[1:] else 'The reference level was'} {listed(references, 999)}."
        )
    sentences.append("Coefficients have Wald tests and 95% intervals.")
    if results.final.importances:
        sentences.append("Predictors were ranked by likelihood-ratio tests.")
    folds = results.final.cross_validation
    if model.accuracy is not None:
        sentences.append(
            f"The model classified {percent(model.accuracy)} of the instances correctly "
            f"(majority baseline {percent(model.baseline)}), with a concordance C of {shown(model.concordance, 3)}."
        )
    if folds and folds.accuracy and folds.concordance:
        sentences.append(
            f"In {folds.folds}-fold cross-validation{' of the final terms' if results.full else ''} (stratified by "
            f"outcome, seed {folds.seed}), accuracy was {percent(folds.accuracy.mean)} and C was "
            f"{shown(folds.concordance.mean, 3)}."
        )
    if withheld := [f"{each.meaning(data.labels)} ({each.withheld})" for each in model.coefficients if each.withheld]:
        sentences.append(f"No estimate could be given for {listed(withheld)}.")
    if constant := [name for problem in first.problems if problem.kind == "constant" for name in problem.terms]:
        sentences.append(f"Left out for having only one value: {listed(map(data.phrase, constant), 999)}.")
    return " ".join(filter(None, sentences))


def _terms(model: Model, data: Dataset) -> str:
    terms = model.formula.terms
    mains, crossed = [term for term in terms if len(term) == 1], [term for term in terms if len(term) > 1]
    for (name,) in mains:
        if len(crossed) == len(mains) - 1 > 2 and all(name in term and len(term) == 2 for term in crossed):
            names = listed((data.phrase(*term) for term in mains), 999)
            return f"{names}, with the interactions of {data.phrase(name)} with each of the others"
    return listed((data.phrase(*term) for term in terms), 999) or "only the intercept"
