"""The top layer that a study has adopted."""

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from alternant.alternations.top_layer import Correction
from alternant.studies.assets import load_asset, save_asset

_ASSET = "top layer"
_JSON = TypeAdapter(dict[str, Correction])


def top_layer_of(db: Session, study_id: int) -> dict[str, Correction]:
    return _JSON.validate_json(load_asset(db, study_id, _ASSET) or "{}")


def save_top_layer(db: Session, study_id: int, top_layer: dict[str, Correction]) -> None:
    save_asset(db, study_id, _ASSET, _JSON.dump_json(top_layer))
