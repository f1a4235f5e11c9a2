"""The cookie that keeps a browser signed in."""

from fastapi import Request, Response

from alternant.studies.people.credentials import LIFETIMES, issue, revoke
from alternant.studies.tables import Person
from alternant.web.rendering import cookie_options, redirect


def session_secret(request: Request) -> str:
    return request.cookies.get(_cookie_name(request), "")


def start_session(request: Request, person: Person, then: str = "/") -> Response:
    with request.app.state.database.write() as db:
        secret = issue(db, person, "session")
    response = redirect(request, then)
    response.set_cookie(_cookie_name(request), secret, max_age=LIFETIMES["session"], **cookie_options(request))
    return response


def end_session(request: Request) -> Response:
    with request.app.state.database.write() as db:
        revoke(db, session_secret(request))
    response = redirect(request, "/sign-in")
    response.delete_cookie(_cookie_name(request), **cookie_options(request))
    return response


def _cookie_name(request: Request) -> str:
    # Browsers share cookies between the ports of a host, and two stores may be served side by side.
    return f"alternant{request.url.port or ''}"
