"""A study's retrained models. One is proposed, with its scores; it is used only once the owner adopts it."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from alternant.clauses.annotator import Annotator, network_of
from alternant.clauses.network import SHIPPED
from alternant.clauses.scores import SpanScore
from alternant.errors import InputError
from alternant.store.assets import delete_asset, load_asset, save_asset
from alternant.store.schema import Job, Study
from alternant.studies.tasks import Task
from alternant.studies.work import ACTIVE, detect_again, submit

PROPOSED, ADOPTED = "clause model: proposed", "clause model: adopted"


@dataclass(frozen=True)
class ModelTrial:
    """The model then in use and a retrained one, on sentences that neither had learned from."""

    made: float
    trained_on: int
    held_out: int
    old: dict[str, SpanScore]
    new: dict[str, SpanScore]


_TRIAL = TypeAdapter(ModelTrial)


def usable_model(db: Session, study: Study, model: str) -> bytes | None:
    saved = load_asset(db, study.id, model)
    return saved if saved and network_of(saved) else None


def is_outdated(db: Session, study: Study) -> bool:
    """The study adopted its model under an earlier encoder."""
    saved = load_asset(db, study.id, ADOPTED)
    return saved is not None and network_of(saved) is not SHIPPED


def adopted_annotator(db: Session, study: Study) -> Annotator:
    saved = usable_model(db, study, ADOPTED)
    return Annotator.from_bytes(saved) if saved else Annotator.shipped()


def trial_of(db: Session, study: Study, model: str) -> ModelTrial | None:
    saved = load_asset(db, study.id, f"{model}: trial")
    return _TRIAL.validate_json(saved) if saved else None


def trials(db: Session, study: Study) -> dict[str, ModelTrial | None]:
    proposed = trial_of(db, study, PROPOSED) if usable_model(db, study, PROPOSED) else None
    return {"proposed": proposed, "adopted": trial_of(db, study, ADOPTED)}


def start_retraining(db: Session, study: Study) -> Job:
    running = select(Job).where(Job.study_id == study.id, Job.task == Task.RETRAIN_CLAUSES, Job.state.in_(ACTIVE))
    return db.scalar(running.limit(1)) or submit(db, study.id, Task.RETRAIN_CLAUSES, "Retraining")


def propose(db: Session, study: Study, annotator: Annotator, trial: ModelTrial) -> None:
    _save(db, study, PROPOSED, annotator.to_bytes(), trial)


def renew(db: Session, study: Study, annotator: Annotator, trial: ModelTrial) -> None:
    """In place of an outdated one."""
    _save(db, study, ADOPTED, annotator.to_bytes(), trial)


def adopt(db: Session, study: Study, made: float) -> None:
    """New suggestions go to the sentences that nobody has seen. `made` names the model that the owner looked at."""
    trial, saved = trial_of(db, study, PROPOSED), usable_model(db, study, PROPOSED)
    if trial is None or saved is None or trial.made != made:
        raise InputError("That model is no longer on offer. Reload the page to see the latest.")
    _save(db, study, ADOPTED, saved, trial)
    discard(db, study, PROPOSED)
    detect_again(db, study.id)


def return_to_shipped(db: Session, study: Study) -> None:
    discard(db, study, ADOPTED)
    discard(db, study, PROPOSED)  # its scores were set against the adopted model
    detect_again(db, study.id)


def discard(db: Session, study: Study, model: str) -> None:
    for name in (model, f"{model}: trial"):
        delete_asset(db, study.id, name)


def _save(db: Session, study: Study, model: str, weights: bytes, trial: ModelTrial) -> None:
    save_asset(db, study.id, model, weights)
    save_asset(db, study.id, f"{model}: trial", _TRIAL.dump_json(trial))
