"""A study's detection settings."""

from fastapi import APIRouter
from pydantic import Field

from alternant.strict import Strict
from alternant.studies.kinds.alternation import alternation_study
from alternant.web.access import Adjudicator, Owner

router = APIRouter(tags=["studies"])


class Detection(Strict):
    method: str = ""
    word_lists: dict[str, list[str]] = Field({})
    disabled_filters: set[str] = Field(set())


@router.get("/studies/{study_id}/detection")
def show_detection(access: Adjudicator) -> Detection:
    kind = alternation_study(access.study)
    alternation, settings = kind.alternation, kind.settings
    lists = {found.name: list(alternation.words(found.name, settings)) for found in alternation.word_lists}
    return Detection(
        method=alternation.method(settings), word_lists=lists, disabled_filters=set(settings.disabled_filters)
    )


@router.put("/studies/{study_id}/detection")
def put_detection(access: Owner, wanted: Detection) -> Detection:
    """What is left out goes back to its default. It applies to later imports; POST here to detect again."""
    with access.database.write() as db:
        alternation_study(access.study).configure(db, wanted.method, wanted.word_lists, wanted.disabled_filters)
    return wanted
