"""Serving the application on a port."""

import gc
import socket
import sys
import threading
import webbrowser

import uvicorn

from alternant.errors import SetupError
from alternant.studies.database import Database
from alternant.studies.people.credentials import owner_link
from alternant.web.app import create_app


def listen(host: str, port: int) -> socket.socket:
    """Take the port first: a link that is followed before the site is up then waits, and does not fail."""
    try:
        listener = socket.create_server((host, port), backlog=1024)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(database: Database, listener: socket.socket, *, open_browser: bool) -> None:
    app = create_app(database)
    address = database.settings.public_url.rstrip("/") or f"http://127.0.0.1:{listener.getsockname()[1]}"
    with database.write() as db:
        link = address + owner_link(db)
    print(f"Alternant keeps its data in {database.file or database.url}. Stop it with Ctrl-C.", file=sys.stderr)
    print("Sign in as the owner with this link, which works for a day:", file=sys.stderr)
    print(link, flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    gc.freeze()  # or every full collection walks all the libraries, and stalls a request
    # There is no access log, as addresses hold sign-in links and what people search for.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_keep_alive=75, timeout_graceful_shutdown=3
    )
    uvicorn.Server(config).run([listener])
