"""What the machine said and what people said, case by case."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from alternant.alternations.rows import Row
from alternant.errors import InputError
from alternant.reports.report import Line
from alternant.reports.study.matching import match
from alternant.reports.study.options import MEDIUM, OUTCOME
from alternant.reports.study.sets import reference_rows
from alternant.studies.checking.rounds import RoundKind, features_of
from alternant.studies.items import decided_row
from alternant.studies.kinds.alternation import alternation_study
from alternant.studies.metadata import load_details
from alternant.studies.tables import Entry, Item, Round, Study

_FIELDS = Item.id, Item.payload, Item.shown, Item.decision, Item.coded, Item.outcome


@dataclass(frozen=True)
class Case:
    machine: Row | None  # none where it has no candidate
    truth: Row | None  # none where people say that it is no instance
    reason: str = ""  # why they rejected it

    @property
    def accepted(self) -> bool:
        return bool(self.machine and self.machine["accepted"])

    @property
    def same_construction(self) -> bool:
        return bool(self.machine and self.truth and self.machine[OUTCOME] == self.truth[OUTCOME])

    @property
    def medium(self) -> str:
        return (self.machine or {}).get(MEDIUM) or (self.truth or {}).get(MEDIUM) or ""

    def line(self, column: str = OUTCOME) -> Line:
        machine, truth = self.machine or {}, self.truth or {}
        verdict = (
            ""
            if self.accepted
            else f" (not accepted: {machine.get('excluded_by') or machine.get('doubted_by') or 'unlikely'})"
        )
        facts = {
            "Machine": f"{machine.get(column, '')}{verdict}" if machine else "no candidate",
            "People": str(truth.get(column, "")) if truth else "no instance",
        }
        return Line(machine.get("id"), truth.get("sentence") or f"Line {truth.get('line')} of the table", facts)


def judged_cases(db: Session, study: Study) -> tuple[list[Case], list[Case]]:
    """The decided candidates; and for the features, those cases with only the values that a person vouches for."""
    details, features = load_details(db, study), features_of(study)
    numbers = [name for name, feature in features.items() if not (feature.levels or feature.text)]
    coding = select(Entry.item_id, Round.feature).join(Round).filter_by(study_id=study.id, kind=RoundKind.CODING)
    coded = set(map(tuple, db.execute(coding)))
    wanted = Item.outcome.in_(["keep", "reject"]) | Item.coded.is_not(None)
    cases, vouched = [], []
    for item in db.execute(select(*_FIELDS).where(Item.study_id == study.id, wanted).order_by(Item.id)):
        machine = item.payload | {"id": item.id, MEDIUM: details.of(item.payload["document"], "").get(MEDIUM)}
        truth = decided_row(item) if item.outcome == "keep" else None  # type: ignore[arg-type]
        if item.outcome in ("keep", "reject"):
            cases.append(Case(machine, truth, item.decision["reason"]))
        # Keeping vouches for the phrases, and so for their lengths. Corrections alone would be a sample of errors.
        values = {name: truth.get(name) for name in numbers} if truth else {}
        values |= {name: value for name, value in (item.coded or {}).items() if (item.id, name) in coded}
        vouched.append(Case(machine, values))
    return cases, vouched


def reference_cases(db: Session, study: Study, *, named_only: bool) -> tuple[list[Case], int]:
    """Every row and candidate; and how many accepted candidates lie in texts that the table never names."""
    alternation, details = alternation_study(study).alternation, load_details(db, study)
    table = reference_rows(db, study)
    candidates, reasons = [], {}
    for id, row, decision in db.execute(
        select(Item.id, Item.payload, Item.decision).where(Item.study_id == study.id).order_by(Item.id)
    ):
        candidates.append(row | {"id": id, MEDIUM: details.of(row["document"], "").get(MEDIUM)})
        reasons[id] = (decision or {}).get("reason", "")
    matches = match(alternation, table, candidates)
    if not any(matches):
        raise InputError(
            "No row of the reference table matches a candidate. It needs the column “sentence”, or “document” and "
            f"“{alternation.anchor}_start”, and must be about this study's corpus."
        )
    named = {row.get("document") for row in (*table, *filter(None, matches))}
    matched = {each["id"] for each in matches if each}
    rest = [each for each in candidates if each["id"] not in matched]
    cases = [Case(machine, truth) for machine, truth in zip(matches, table, strict=True)]
    cases += [Case(each, None, reasons[each["id"]]) for each in rest if not named_only or each["document"] in named]
    return cases, sum(each["accepted"] and each["document"] not in named for each in rest)
