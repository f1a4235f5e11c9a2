"""A study's team, and the links that let people in."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from alternant.studies.people.access import Access, Role
from alternant.studies.people.invitations import DEFAULT_DAYS, LONGEST_DAYS
from alternant.web.access import Owner, PathId
from alternant.web.api import people as api
from alternant.web.rendering import Tab, page, redirect

router = APIRouter()
TABS = [Tab("People", "people", "Team", 0, Role.OWNER)]


@router.get("/studies/{study_id}/people")
def people(request: Request, access: Owner) -> Response:
    return _team(request, access)


@router.post("/studies/{study_id}/invitations")
def invite(request: Request, access: Owner, new: Annotated[api.NewInvitation, Form()]) -> Response:
    return _team(request, access, invitation=api.new_invitation(request, access, new))


@router.post("/studies/{study_id}/invitations/{invitation_id}/revoke")
def revoke(request: Request, access: Owner, invitation_id: PathId) -> Response:
    api.delete_invitation(access, invitation_id)
    return redirect(request, f"/studies/{access.study.id}/people", "That link no longer works.")


@router.post("/studies/{study_id}/people/{person_id}/role")
def change_role(request: Request, access: Owner, person_id: PathId, new: Annotated[api.NewRole, Form()]) -> Response:
    api.put_role(access, person_id, new)
    then = "" if person_id == access.person.id else "/people"
    return redirect(request, f"/studies/{access.study.id}{then}", "The role is changed.")


@router.post("/studies/{study_id}/people/{person_id}/remove")
def remove(request: Request, access: Owner, person_id: PathId) -> Response:
    api.delete_member(access, person_id)
    then = "/" if person_id == access.person.id else f"/studies/{access.study.id}/people"
    return redirect(request, then, "Removed. Their judgements stay, and all invitation links have ended.")


@router.post("/studies/{study_id}/people/{person_id}/reset")
def reset(request: Request, access: Owner, person_id: PathId) -> Response:
    return _team(request, access, reset=api.new_reset_link(request, access, person_id))


def _team(
    request: Request, access: Access, invitation: api.IssuedInvitation | None = None, reset: api.ResetLink | None = None
) -> Response:
    return page(
        request,
        "people/team.html",
        access,
        members=api.list_members(access),
        invitations=api.list_invitations(access),
        invitation=invitation,
        reset=reset,
        roles=list(Role),
        days=(DEFAULT_DAYS, LONGEST_DAYS),
        is_local=not access.database.settings.public_url,
    )
