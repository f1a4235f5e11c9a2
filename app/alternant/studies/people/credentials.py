"""Secrets that stand for a person."""

import hashlib
import secrets
import time
from typing import Literal

from sqlalchemy import bindparam, delete, or_, select
from sqlalchemy.orm import Session

from alternant.studies.tables import Credential, Person

CredentialKind = Literal["session", "token", "link", "reset"]
DAY = 24 * 3600
LIFETIMES: dict[CredentialKind, int] = {"session": 30 * DAY, "link": DAY, "reset": DAY}  # a token lasts until revoked

_HOLDER = (
    select(Person)
    .join(Credential)
    .where(Credential.digest == bindparam("digest"), Credential.kind == bindparam("kind"))
    .where(or_(Credential.expires.is_(None), Credential.expires > bindparam("now")))
)


def digest(secret: str) -> str:
    """A fast hash is enough: secrets are 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(db: Session, person: Person, kind: CredentialKind, label: str = "") -> str:
    secret = secrets.token_urlsafe(32)
    expires = time.time() + LIFETIMES[kind] if kind in LIFETIMES else None
    db.add(Credential(person_id=person.id, kind=kind, digest=digest(secret), label=label, expires=expires))
    return secret


def holder(db: Session, secret: str, kind: CredentialKind) -> Person | None:
    return db.scalar(_HOLDER, {"digest": digest(secret), "kind": kind, "now": time.time()})


def revoke(db: Session, secret: str) -> None:
    db.execute(delete(Credential).where(Credential.digest == digest(secret)))


def site_owner(db: Session) -> Person:
    """Whoever can run commands on the store."""
    owner = db.scalar(select(Person).where(Person.runs_site))
    if owner is None:
        owner = Person(name="Owner", login="owner", runs_site=True)
        db.add(owner)
        db.flush()
    return owner


def owner_link(db: Session) -> str:
    """The path of a new sign-in link for the site's owner."""
    return f"/sign-in/{issue(db, site_owner(db), 'link')}"
