"""The replication zip: data, codebook, the report's tables and figures, and an R script that refits the model."""

import io
from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from alternant.reports.analysis import Results
from alternant.reports.dataset import Dataset
from alternant.reports.formats import as_json, file_names, report_file
from alternant.reports.methods import methods_paragraph
from alternant.reports.report import Report
from alternant.stats.formula import quoted
from alternant.stats.model import Model
from alternant.stats.variables import label_of
from alternant.tables import csv_chunks
from alternant.tables.formulas import guarded

_README = """\
data.csv      The rows of the analysis, after any subsetting and merging of levels.
codebook.csv  What each column holds.
model.R       Refits the model in R and compares the coefficients with Alternant's. Run it in this folder:
              Rscript model.R
methods.txt   A description of the analysis.
results.json  Every number of the report, unrounded.
report/       Tables (CSV, LaTeX, HTML for Word) and figures (SVG, PNG).

If data.csv quotes a corpus, check the corpus's licence before you publish it.
"""


def replication_zip(results: Results, data: Dataset, report: Report) -> bytes:
    archive = io.BytesIO()
    with ZipFile(archive, "w") as zipped:
        for name, content in _files(results, data, report):
            entry = ZipInfo(name)  # undated, so that the same analysis gives the same bytes
            entry.external_attr = 0o644 << 16
            zipped.writestr(entry, content, ZIP_DEFLATED)
    return archive.getvalue()


def _files(results: Results, data: Dataset, report: Report) -> Iterator[tuple[str, bytes | str]]:
    rows = (
        dict(zip(data.columns, map(label_of, cells), strict=True)) for cells in zip(*data.columns.values(), strict=True)
    )
    levels = (results.full or results.final).model.levels
    entries = (
        {"column": name, "definition": data.codebook.get(name, ""), "levels": ", ".join(levels.get(name, ()))}
        for name in data.columns
    )
    yield "README.txt", _README
    yield "data.csv", b"".join(csv_chunks(data.columns, rows))
    yield "codebook.csv", b"".join(csv_chunks(["column", "definition", "levels"], entries))
    yield "model.R", r_script(results, data)
    yield "methods.txt", methods_paragraph(results, data) + "\n"
    yield "results.json", as_json(report.results)
    for name in file_names(report):
        yield f"report/{name}", report_file(report, name)


def r_script(results: Results, data: Dataset) -> str:
    """Users' words appear only as R strings or between backticks, never as code."""
    model, first = results.final.model, (results.full or results.final).model
    formula = first.formula
    needed = dict.fromkeys(
        [*formula.columns, *(name for each in first.problems if each.kind == "missing" for name in each.terms)]
    )
    lines = [
        "# Refits the model and compares its coefficients with Alternant's.",
        *(['library(lme4)  # install.packages("lme4")'] if formula.groups else []),
        "",
        'data <- read.csv("data.csv", colClasses = "character", na.strings = "", encoding = "UTF-8")',
        f"names(data) <- {_vector(data.columns)}",
        f"data <- data[complete.cases(data[{_vector(needed)}]), , drop = FALSE]",
        "",
        "# The model predicts the outcome's second level. A predictor's first level is its reference.",
    ]
    for name, levels in {formula.outcome: tuple(first.outcomes), **first.levels}.items():
        saved = tuple(map(guarded, levels))  # the CSV file shields cells such as +animate from spreadsheets
        labels = f", labels = {_vector(levels)}" if saved != levels else ""
        lines.append(f"data${quoted(name)} <- factor(data${quoted(name)}, levels = {_vector(saved)}{labels})")
    numbers = [quoted(name) for name in formula.predictors if name not in first.levels]
    lines += [f"data${name} <- as.numeric(data${name})" for name in numbers]
    if formula.groups:
        lines += [
            "",
            "# glmer's default tolerances can stop short of the maximum in a small data set.",
            'control <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-11, optCtrl = list(maxfun = 2e5))',
        ]
    if results.full:
        lines += ["", "# The full model, before terms were selected.", *_fitting("full", first)]
    lines += ["", *_fitting("model", model)]
    estimates = (
        "NA" if each.estimate is None else f"{each.estimate:.8g}"
        for each in model.coefficients
        if each.withheld != "collinear"
    )
    lines += [
        "",
        "# NA marks a term with no finite estimate: the number that R prints for it means nothing.",
        "comparison <- data.frame(",
        "  R = coef(summary(model))[, 1],",
        f"  Alternant = c({', '.join(estimates)})",
        ")",
        "print(comparison, digits = 4)",
        'write.csv(comparison, "comparison.csv")',
    ]
    if model.formula.groups and model.formula.terms:
        group, predictor = quoted(model.formula.groups[0]), quoted(model.formula.predictors[0])
        lines += [
            "",
            "# To let a predictor's effect vary by group (a random slope), call this; edit it for other slopes.",
            "with_slope <- function() {",
            f"  sloped <- update(model, . ~ . - (1|{group}) + (1 + {predictor}|{group}))",
            "  print(anova(model, sloped))",
            "  sloped",
            "}",
        ]
    return "\n".join(lines) + "\n"


def _fitting(name: str, model: Model) -> list[str]:
    summed = ", ".join(f'{quoted(factor)} = "contr.sum"' for factor in model.sum_coded)
    options = ["data = data", "family = binomial"]
    options += ["control = control"] if model.groups else []
    options += [f"contrasts = list({summed})"] if summed else []
    function = "glmer" if model.groups else "glm"
    return [f"{name} <- {function}(", f"  {model.formula},", f"  {', '.join(options)}", ")", f"print(summary({name}))"]


def _vector(texts: Iterable[str]) -> str:
    def string(text: str) -> str:
        return (
            '"'
            + "".join(sign if " " <= sign <= "~" and sign not in '\\"' else f"\\U{{{ord(sign):x}}}" for sign in text)
            + '"'
        )

    return f"c({', '.join(map(string, texts))})"
