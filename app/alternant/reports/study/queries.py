"""What can be asked of each report. Pages, the API and the command all take these fields."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field
from sqlalchemy.orm import Session

from alternant.strict import Strict
from alternant.studies.study import revision

Text = Annotated[str, Field(max_length=5_000)]
Texts = Annotated[list[Text], Field(max_length=2_000)]
_SETS = "auto, checked, assisted, reference or snapshot:NAME"


class Query(Strict):
    name: ClassVar[str]

    file: Text = Field("", description="One of the report's `files`, in place of the report")
    pick: Text = Field("", description="A cell's `pick`, for the items behind it in place of the report")
    page: int = Field(1, ge=1, le=10_000_000, description="Of those items")
    at: Text = Field("", description="The `revision` already seen: a file is then of that one, if it is still held")

    def question(self) -> dict[str, object]:
        """The fields that decide what the report says."""
        return self.model_dump(exclude={"file", "pick", "page", "at"}, exclude_defaults=True)


class AgreementQuery(Query):
    """How far people agree with each other and, apart from that, with the machine."""

    name = "agreement"

    round: int = Field(0, ge=0, le=2**31 - 1, description="By default, the main round")
    unsure: Literal["answer", "missing"] = Field("answer", description="How pairs and breakdowns read “unsure”")


class EvaluationQuery(Query):
    """Precision, recall and feature accuracy of the machine, and its errors by cause."""

    name = "evaluation"

    against: Literal["judgements", "reference"] = "judgements"
    texts: Literal["all", "named"] = Field(
        "all", description="The texts whose every instance the reference table lists"
    )


class ModelQuery(Query):
    """A mixed-effects logistic regression of the construction."""

    name = "model"

    set: Text = Field("", description=f"{_SETS}. By default assisted, or checked if the plan is a sample")
    procedure: Literal["full", "paper"] = Field("full", description="The paper's chooses its own terms, then selects")
    predictors: Texts | None = Field(None, description="By default the machine's features, and medium if it varies")
    groups: Texts | None = Field(None, description="Random intercepts; by default the alternation's own and speaker")
    across: Text = Field("", description="A column that interacts with every predictor")
    interactions: Text = Field("", description="Further ones, such as a:b, c:d")
    formula: Text = Field("", description="Replaces the four fields above")
    reference: Texts = Field([], description="COLUMN=LEVEL")
    merge: Texts = Field([], description="COLUMN=LEVEL,LEVEL")
    only: Texts = Field([], description="COLUMN=LEVEL,…")
    without: Texts = Field([], description="COLUMN=LEVEL,…")
    subset: Text = Field("", description="The name of a saved subset")
    against: Text = Field("", description="A second formula, compared by likelihood ratio and AIC")
    seed: int = Field(1, ge=0, le=2**31 - 1, description="For the cross-validation folds")


class ComparisonQuery(ModelQuery):
    """One model on two sets: did checking change the conclusions?"""

    name = "comparison"

    set: Text = Field("auto", description=_SETS)
    other: Text = Field("checked", description="The set that it is compared with")


class ArticleQuery(ModelQuery):
    """Counts, the model's tables and figures, a methods paragraph, and the file replication.zip."""

    name = "article"

    by: Text = Field("", description="A metadata column to count by; by default genre and medium")


class ClauseCountsQuery(Query):
    """In a study of clauses: each document's spans, T-units and their ratios."""

    name = "clause-counts"

    set: Literal["assisted", "checked", "auto"] = "assisted"


class ClauseErrorsQuery(Query):
    """In a study of clauses: what people changed in the model's spans, by kind."""

    name = "clause-errors"


QUERIES: dict[str, type[Query]] = {
    query.name: query
    for query in (
        AgreementQuery,
        EvaluationQuery,
        ModelQuery,
        ComparisonQuery,
        ArticleQuery,
        ClauseCountsQuery,
        ClauseErrorsQuery,
    )
}


def revision_of(db: Session, study_id: int) -> str:
    return "-".join(map(str, revision(db, study_id)))
