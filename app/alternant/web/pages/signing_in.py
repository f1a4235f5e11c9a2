"""Getting in: by password, by the owner's link, by invitation or by a reset link. And signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from alternant.errors import ForbiddenError
from alternant.studies.people.accounts import sign_in_name
from alternant.studies.people.credentials import holder
from alternant.studies.people.invitations import invitation_by, join, join_as_newcomer
from alternant.studies.people.passwords import authenticate
from alternant.studies.people.resets import person_to_reset, reset_password
from alternant.web.access import Store
from alternant.web.rendering import page, redirect
from alternant.web.sessions import HASHING, browser_secret, end_session, start_session

router = APIRouter()

Typed = Annotated[str, Form(max_length=2_000)]


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in.html")


@router.post("/sign-in", dependencies=HASHING)
def sign_in(
    request: Request, database: Store, name: Typed = "", password: Typed = "", stay: Annotated[bool, Form()] = False
) -> Response:
    """The form also stands in for any page that needs a person, and then `stay`s there."""
    person = authenticate(database, name, password, browser_secret(request))
    stays = stay and "hx-request" in request.headers
    return start_session(request, person, Response(headers={"HX-Refresh": "true"}) if stays else redirect(request, "/"))


@router.get("/sign-in/{secret}")
def sign_in_by_link(request: Request, database: Store, secret: str) -> Response:
    with database.read() as db:
        person = holder(db, secret, "link")
    if person is None:
        raise ForbiddenError("This sign-in link is wrong or has expired. Start the site again for a new one.")
    return start_session(request, person, redirect(request, "/"))


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    return end_session(request)


@router.get("/join/{secret}")
def invitation_page(request: Request, database: Store, secret: str) -> Response:
    """Changes nothing: mail and chat programs open links to show a preview."""
    with database.read() as db:
        invitation, study = invitation_by(db, secret)
    return page(request, "people/join.html", role=invitation.role, study_name=study.name)


@router.post("/join/{secret}/new", dependencies=HASHING)
def join_with_new_account(
    request: Request, database: Store, secret: str, name: Typed = "", password: Typed = ""
) -> Response:
    person, study = join_as_newcomer(database, secret, name, password)
    return start_session(request, person, redirect(request, f"/studies/{study.id}", f"Welcome, {person.name}."))


@router.post("/join/{secret}", dependencies=HASHING)
def join_with_own_account(
    request: Request, database: Store, secret: str, name: Typed = "", password: Typed = ""
) -> Response:
    with database.read() as db:
        invitation_by(db, secret)
    person = request.state.person or authenticate(database, name, password, browser_secret(request))
    with database.write() as db:
        study = join(db, secret, person)
    welcome = redirect(request, f"/studies/{study.id}", f"Welcome, {person.name}.")
    return welcome if request.state.person else start_session(request, person, welcome)


@router.get("/reset/{secret}")
def reset_page(request: Request, database: Store, secret: str) -> Response:
    with database.read() as db:
        return page(request, "people/reset.html", name=sign_in_name(person_to_reset(db, secret)))


@router.post("/reset/{secret}", dependencies=HASHING)
def reset(request: Request, database: Store, secret: str, password: Typed = "") -> Response:
    person = reset_password(database, secret, password)
    return start_session(request, person, redirect(request, "/", "Your new password is set."))
