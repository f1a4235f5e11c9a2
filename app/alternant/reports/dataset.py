"""The rows that a model is fitted to, whether they come from a file or a study, and the user's choices about them."""

import csv
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from alternant.errors import InputError
from alternant.stats.diagnostics import listed
from alternant.stats.validation import SEED
from alternant.stats.variables import Cell, Columns, Factor, collation_key, respellings
from alternant.tables import MISSING, Table

_LOGICAL = dict.fromkeys(("T", "TRUE", "True", "true"), True) | dict.fromkeys(("F", "FALSE", "False", "false"), False)


@dataclass(frozen=True)
class Choices:
    """Each mapping is by column."""

    references: Mapping[str, str] = field(default_factory=dict)
    merges: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # level -> its new name
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    without: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seed: int = SEED

    @classmethod
    def parse(
        cls,
        column: Callable[[str], str],
        references: Iterable[str] = (),
        merges: Iterable[str] = (),
        only: Iterable[str] = (),
        without: Iterable[str] = (),
        seed: int = SEED,
    ) -> "Choices":
        """From `column=level`, or `column=level,level` where several are allowed, as commands and pages take them."""

        def split(texts: Iterable[str]) -> list[tuple[str, str]]:
            parts = [text.partition("=") for text in texts if text.strip()]
            for name, _, levels in parts:
                if not levels.strip():
                    raise InputError(f"“{name}” names no level. Write it like verb=give.")
            return [(column(name.strip()), levels.strip()) for name, _, levels in parts]

        def lists(texts: Iterable[str]) -> list[tuple[str, list[str]]]:
            cells = (
                (name, next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True)))
                for name, text in split(texts)
            )
            return [(name, [level.strip() for level in levels if level.strip()]) for name, levels in cells]

        def joined(texts: Iterable[str]) -> dict[str, list[str]]:
            found = lists(texts)
            return {name: [level for other, levels in found if other == name for level in levels] for name, _ in found}

        together: dict[str, dict[str, list[str]]] = {}
        for name, levels in lists(merges):  # a,b and b,c make one level of all three
            known = together.setdefault(name, {})
            union = sorted({member for level in levels for member in known.get(level, [level])}, key=collation_key)
            known.update(dict.fromkeys(union, union))
        merged = {name: {level: "+".join(union) for level, union in known.items()} for name, known in together.items()}
        first = {name: merged.get(name, {}).get(level, level) for name, level in split(references)}
        return cls(first, merged, joined(only), joined(without), seed)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.merges, *self.only, *self.without]))


@dataclass(frozen=True)
class Dataset:
    name: str
    columns: Columns
    origin: str = ""  # sentences for the methods paragraph: where the rows came from, and what was done to them
    notes: Sequence[str] = ()  # what a reader of any result must know
    labels: Mapping[str, str] = field(default_factory=dict)  # of columns
    outcomes: Mapping[str, str] = field(default_factory=dict)  # the names of the outcome's values
    codebook: Mapping[str, str] = field(default_factory=dict)

    def label(self, *term: str) -> str:
        return " × ".join(self.labels.get(name, name) for name in term)

    def phrase(self, *term: str) -> str:
        """The label as it stands within a sentence."""
        labels = (self.labels.get(name, name) for name in term)
        return " × ".join(label if label in term else label[:1].lower() + label[1:] for label in labels)

    def outcome_name(self, value: str) -> str:
        name = self.outcomes.get(value, value)
        return f"“{name}”" if name == value or "(" in name else f"“{name}” ({value})"

    def chosen(self, choices: Choices, *, growing: bool = False) -> "Dataset":
        """The subset, with its levels merged. A set that is `growing` may well lack a level that the choices name."""
        if not choices.columns:
            return self
        before = len(self.columns[choices.columns[0]])
        kept, done, notes = list(range(before)), [], list(self.notes)
        labels = {}
        for name in choices.columns:
            factor = Factor.of(self.columns[name])
            labels[name] = [(*factor.levels, "")[code] for code in factor.codes.tolist()]
            named = [*choices.only.get(name, ()), *choices.without.get(name, ()), *choices.merges.get(name, ())]
            if unknown := [f"“{level}”" for level in named if level not in factor.levels]:
                notes.append(
                    f"In {self.name}, no row has {name} {listed(unknown)}. It has {listed(factor.levels, 12)}."
                )
                if not growing:
                    raise InputError(notes[-1])
        for subsets, wanted in ((choices.only, True), (choices.without, False)):
            for name, levels in subsets.items():
                kept = [row for row in kept if (labels[name][row] in levels) == wanted]
                done.append(
                    f"{'Only rows' if wanted else 'Rows'} with {name} {' or '.join(levels)} were "
                    f"{'used' if wanted else 'left out'}."
                )
        if before and not kept:
            raise InputError(" ".join([f"The subset leaves no row of {self.name}.", *notes[len(self.notes) :]]))
        if done:
            done.append(f"That left {len(kept):,} of {before:,}.")
        columns: dict[str, Sequence[Cell]] = dict(self.columns)
        for name, merged in choices.merges.items():
            columns[name] = [merged.get(label, label) for label in labels[name]]
            for new in dict.fromkeys(merged.values()):
                done.append(f"The levels {listed(old for old in merged if merged[old] == new)} of {name} were merged.")
        columns = {name: [cells[row] for row in kept] for name, cells in columns.items()}
        return replace(self, columns=columns, origin=" ".join([self.origin, *done]).strip(), notes=notes)


def table_dataset(table: Table, names: Iterable[str], groups: Iterable[str] = ()) -> Dataset:
    """Those columns of a file, typed as R's `read.csv` types them, except that an empty cell is always missing."""
    columns: dict[str, Sequence[Cell]] = {}
    notes = []
    for name in dict.fromkeys([*names, *groups]):
        cells = ["" if cell in MISSING else cell for cell in table.values(name)]
        variants = respellings(cells)
        examples = listed((f"“{rare}” and “{usual}”" for rare, usual in variants.items()), 3)
        if name in groups:  # ids and words, in which letter case can matter
            columns[name] = cells
            if variants:
                notes.append(f"In {name}, spellings that differ in letter case count as different: {examples}.")
        elif set(cells) <= {"", *_LOGICAL}:
            columns[name] = [_LOGICAL.get(cell) for cell in cells]
        elif _is_meant_as_numbers(cells) or table.is_numeric(name):
            columns[name] = table.numbers(name)
        else:
            columns[name] = [variants.get(cell, cell) for cell in cells]
            if variants:
                notes.append(f"In {name}, spellings that differ only in letter case were taken as one: {examples}.")
    return Dataset(table.name, columns, f"The data were the {len(table.rows):,} rows of {table.name}.", notes)


def _is_meant_as_numbers(cells: Sequence[str]) -> bool:
    """Stray words among many numbers are a slip to report. R would silently make the column a factor."""
    distinct = set(cells) - {""}
    words = {cell for cell in distinct if cell.strip("0123456789.,+-−eE") or not cell.strip(".,+-−eE")}
    numbers = {cell for cell in distinct - words if "-" not in cell[1:]}  # 20-29 is an age band
    return len(numbers) > 4 * len(distinct - numbers) or len(numbers) > max(20, len(distinct) / 10)
