"""Adding texts from the page."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from alternant.studies.uploads import import_files
from alternant.web.access import Owner
from alternant.web.rendering import redirect

router = APIRouter()


@router.post("/studies/{study_id}/corpus")
def upload(
    request: Request, access: Owner, files: list[UploadFile], medium: Annotated[str, Form(max_length=100)] = ""
) -> Response:
    import_files(access.database, access.study.id, [(file.filename or "", file.file) for file in files], medium=medium)
    return redirect(request, f"/studies/{access.study.id}")
