"""For a form whose fields depend on the study."""

from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData


async def _whole_form(request: Request) -> FormData:
    return await request.form()


WholeForm = Annotated[FormData, Depends(_whole_form)]
