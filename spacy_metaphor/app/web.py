"""What all routes share."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Response, current_app, request

from ..analysis.page import templates
from ..errors import MetaphorError
from .workspace import Workspace

Number = TypeVar("Number", int, float)

_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def workspace() -> Workspace:
    found: Workspace = current_app.config["WORKSPACE"]
    return found


def show_page(name: str, **values: Any) -> Response:
    nonce, template = secrets.token_urlsafe(), templates(__package__).get_template(f"{name}.html")
    page = template.render(nonce=nonce, page=name, study=workspace().folder.root.name, **values)
    return Response(page, headers={"Content-Security-Policy": _POLICY.format(nonce)})


def read_number(name: str, kind: Callable[[str], Number]) -> Number | None:
    """From the address."""
    text = request.args.get(name)
    try:
        return kind(text) if text else None
    except ValueError as error:
        raise MetaphorError(f"The address has {name}={text}, which is not a number.") from error
