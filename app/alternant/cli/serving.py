"""Running the site and its workers."""

from typing import Annotated

import typer

from alternant.cli._store import Data, opened

commands = typer.Typer()


@commands.command()
def serve(
    data: Data = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Change it only behind an HTTPS proxy.")
    ] = "127.0.0.1",
    workers: Annotated[int | None, typer.Option(min=0, help="By default one per core, and at most four.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the site in your browser.")] = True,
) -> None:
    """Start the site and its workers, and print the owner's sign-in link."""
    import os

    from alternant.jobs import supervisor

    supervisor.use_one_core()
    from alternant.language.parser import ensure_model
    from alternant.web.server import listen, run

    listener = listen(host, port)
    database = opened(data)
    ensure_model()
    with supervisor.workers(database.settings, min(os.cpu_count() or 1, 4) if workers is None else workers):
        run(database, listener, open_browser=browser)


@commands.command()
def worker(data: Data = None) -> None:
    """Run a further worker for the same database."""
    from alternant.jobs.supervisor import use_one_core

    use_one_core()
    from alternant.jobs.worker import work
    from alternant.language.parser import ensure_model

    ensure_model()
    work(opened(data))


@commands.command()
def token(data: Data = None) -> None:
    """Print a new API token for the owner."""
    from alternant.studies.people.credentials import issue, site_owner

    with opened(data).write() as db:
        secret = issue(db, site_owner(db), "token", "Made on the command line")
    print(secret)
