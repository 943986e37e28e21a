"""The server: on the loopback address, for whoever has its address with the token in it."""

import logging
import re
import secrets
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from flask import Flask, Response
from pydantic import ValidationError
from waitress import create_server
from werkzeug.exceptions import Forbidden, NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from ..analysis.stored import read_stored, write_stored
from ..errors import MetaphorError
from . import adding, exploring, reviewing
from .folder import StudyFolder
from .workspace import Workspace

FORMAT_VERSION = 1
HOST = "127.0.0.1"
_LARGEST_FILE = 2**31
_HEADERS = {
    # The token is in the address, so no other site may be told of it.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass
class Address:
    """A study keeps its address, so that bookmarks work the next day."""

    port: int
    token: str

    def __str__(self) -> str:
        return f"http://{HOST}:{self.port}/{self.token}/"


def make_app(folder: StudyFolder, address: Address) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["WORKSPACE"] = Workspace(folder)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for module in (exploring, adding, reviewing):
        app.register_blueprint(module.routes)

    @app.errorhandler(MetaphorError)
    @app.errorhandler(ValidationError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> Any:
        return {"error": folder.shorten(str(error))}, 400

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    app.wsgi_app = _guarded(app.wsgi_app, address)  # type: ignore[method-assign,assignment]
    return app


def _guarded(app: Callable[..., Iterable[bytes]], address: Address) -> Callable[..., Any]:
    """Another site's page can send requests here, even under its own name, but has no token."""
    hosts = {f"{name}:{address.port}" for name in (HOST, "localhost")}
    mounted = DispatcherMiddleware(NotFound(), {f"/{address.token}": app})
    refusal = Forbidden("Open the address that `spacy-metaphor app` printed.")

    def guard(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        token = environ.get("PATH_INFO", "").removeprefix("/").partition("/")[0]
        has_token = secrets.compare_digest(token.encode(), address.token.encode())
        is_allowed = has_token and environ.get("HTTP_HOST", "").lower() in hosts
        return (mounted if is_allowed else refusal)(environ, start_response)

    return guard


def serve(root: Path, port: int | None, announce: Callable[[Address, bool], None]) -> None:
    """Run until interrupted. `announce` is told the address, and whether this process serves it."""
    folder = StudyFolder(root)
    # Two servers would overwrite each other's corrections.
    lock = FileLock(folder.path(".lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        return announce(_stored_address(folder), False)
    try:
        address, listener = _listen(folder, port)
        server = create_server(
            make_app(folder, address), sockets=[listener], max_request_body_size=_LARGEST_FILE
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        announce(address, True)
        server.run()
    finally:
        lock.release()


def _stored_address(folder: StudyFolder) -> Address:
    return read_stored(folder.path(".address", "app.json"), FORMAT_VERSION, Address, "an address")


def _listen(folder: StudyFolder, port: int | None) -> tuple[Address, socket.socket]:
    address = Address(0, secrets.token_hex(16))
    with suppress(MetaphorError):
        stored = _stored_address(folder)
        address = stored if re.fullmatch("[0-9a-f]{32}", stored.token) else address
    try:
        listener = socket.create_server((HOST, port or address.port))
    except (OSError, OverflowError) as error:
        if port:
            raise MetaphorError(
                f"Port {port} cannot be used ({error}). Leave out --port."
            ) from error
        # Whoever took the port may have been sent the token by a bookmark.
        listener, address.token = socket.create_server((HOST, 0)), secrets.token_hex(16)
    address.port = listener.getsockname()[1]
    # The computer's other users may not read the token.
    folder.path(".address").mkdir(exist_ok=True)
    folder.path(".address").chmod(0o700)
    write_stored(folder.path(".address", "app.json"), FORMAT_VERSION, vars(address))
    return address, listener
