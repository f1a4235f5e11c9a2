"""What only whoever runs the site may do for its people."""

from typing import Annotated

import typer

from alternant.cli._store import Data, opened

commands = typer.Typer()


@commands.command()
def reset(
    name: Annotated[str, typer.Argument(help="The name that the person signs in with.")],
    data: Data = None,
    port: Annotated[int, typer.Option(help="The site's port, unless ALTERNANT_PUBLIC_URL is set.")] = 8000,
) -> None:
    """Print a link with which a person chooses a new password. It works once, within a day."""
    from alternant.errors import NotFoundError
    from alternant.studies.people.accounts import person_named
    from alternant.studies.people.resets import reset_link

    database = opened(data)
    with database.write() as db:
        if (person := person_named(db, name)) is None:
            raise NotFoundError(f"Nobody here is called “{name}”. A study's People page has its members' names.")
        path = reset_link(db, person)
    print((database.settings.public_url.rstrip("/") or f"http://127.0.0.1:{port}") + path)
