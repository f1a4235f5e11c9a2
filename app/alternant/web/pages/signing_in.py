"""Signing in and out."""

from fastapi import APIRouter, Request, Response

from alternant.errors import ForbiddenError
from alternant.studies.people.credentials import holder
from alternant.web.access import Store
from alternant.web.rendering import page
from alternant.web.sessions import end_session, start_session

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in.html")


@router.get("/sign-in/{secret}")
def sign_in_by_link(request: Request, database: Store, secret: str) -> Response:
    with database.read() as db:
        person = holder(db, secret, "link")
    if person is None:
        raise ForbiddenError("This sign-in link is wrong or has expired. Start the site again for a new one.")
    return start_session(request, person)


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    return end_session(request)
