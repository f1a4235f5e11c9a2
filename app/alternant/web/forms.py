"""A request's fields, beyond what FastAPI does with them."""

from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData

from alternant.errors import InputError
from alternant.strict import Strict


async def _whole_form(request: Request) -> FormData:
    return await request.form()


WholeForm = Annotated[FormData, Depends(_whole_form)]  # for one whose fields depend on the study


async def only_known_fields(request: Request) -> None:
    """What `Strict` is to a JSON body, for a query and an upload's form."""
    route = request.scope["route"].dependant
    given, known = set(request.query_params), set[str]()
    if route.body_params and request.headers.get("content-type", "").startswith("multipart/"):
        given |= set(await request.form())
    for field in (*route.query_params, *route.body_params):
        kind = field.field_info.annotation
        known |= set(kind.model_fields) if isinstance(kind, type) and issubclass(kind, Strict) else {field.alias}
    if unknown := given - known:
        raise InputError(f"“{min(unknown)}” is not a field here. It takes: {', '.join(sorted(known)) or 'none'}.")
