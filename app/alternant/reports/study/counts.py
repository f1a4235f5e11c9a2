"""The tables that describe a data set: constructions by genre and by verb."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from alternant.alternations.declaration import Alternation
from alternant.reports.dataset import Dataset
from alternant.reports.report import Cell, ReportTable, count, share
from alternant.reports.study.options import OUTCOME
from alternant.stats.variables import collation_key, label_of

COMMONEST = 10


def count_tables(data: Dataset, alternation: Alternation, by: Sequence[str]) -> list[ReportTable]:
    anchor, outcomes = alternation.anchor, list(map(label_of, data.columns[OUTCOME]))
    variants = list(dict.fromkeys([*(code for code in alternation.variants if code in outcomes), *outcomes]))
    lemmas, everything = data.columns[anchor], range(len(outcomes))

    def grouped(columns: Sequence[str]) -> dict[tuple[str, ...], list[int]]:
        groups = defaultdict(list)
        for row, values in enumerate(zip(*(data.columns[name] for name in columns), strict=True)):
            groups[tuple(label_of(value) or "(none)" for value in values)].append(row)
        return dict(sorted(groups.items(), key=lambda group: list(map(collation_key, group[0]))))

    def cells(names: Sequence[str], rows: Sequence[int]) -> list[Cell]:
        found = Counter(outcomes[row] for row in rows)
        counts = [count(found[variant]) for variant in variants]
        return [*map(Cell, names), *counts, count(len(rows)), share(found[variants[-1]] / len(rows))]

    headings = [*variants, "Total", f"Share of {variants[-1]}"]
    note = " ".join(f"{code}: {name}." for code, name in alternation.variants.items()) + f" The {data.name} set."
    parts = grouped(by) | {("All", *[""] * (len(by) - 1)): everything}
    rows = [[*cells(names, own), count(len({lemmas[row] for row in own}))] for names, own in parts.items()]
    title = f"Constructions by {' and '.join(by)}" if by else "Constructions"
    first = [*map(data.label, by)] or ["Texts"]
    tables = [ReportTable("counts", title, [*first, *headings, f"{anchor.capitalize()} types"], rows, note)]

    rows = [cells(*group) for group in sorted(grouped([anchor]).items(), key=lambda group: -len(group[1]))]
    headings = [anchor.capitalize(), *headings]
    is_long = len(rows) > COMMONEST
    if is_long:
        title = f"Constructions by {anchor}: the {COMMONEST} commonest"
        tables.append(ReportTable("counts-commonest", title, headings, rows[:COMMONEST], note))
    return [*tables, ReportTable("counts-by-lemma", f"Constructions by {anchor}", headings, rows, note, folded=is_long)]
