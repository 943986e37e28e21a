"""The routes of the page that adds files to a study."""

from typing import Any

from flask import Blueprint, request
from pydantic import TypeAdapter

from ..languages import LANGUAGES
from .imports import Choices
from .web import show_page, workspace

routes = Blueprint("adding", __name__)


@routes.get("/files")
def page() -> Any:
    return show_page("files", languages=LANGUAGES)


@routes.get("/imports")
def imports() -> Any:
    described, folder = workspace().importer.describe(), workspace().folder
    own = {folder.path("results", f"{entry['number']}.jsonl") for entry in described}
    others = [folder.shorten(str(path)) for path in folder.results() if path not in own]
    return {"imports": described, "other_results": others}


@routes.post("/imports")
def begin() -> Any:
    return {"number": workspace().importer.begin()}


@routes.post("/imports/sample")
def add_sample() -> Any:
    workspace().importer.add_sample()
    return imports()


@routes.put("/imports/<int:number>/files/<path:name>")
def add_file(number: int, name: str) -> Any:
    workspace().importer.add_file(number, name, request.stream)
    return {}


@routes.post("/imports/<int:number>/start")
def start(number: int) -> Any:
    workspace().importer.start(number, TypeAdapter(Choices).validate_json(request.get_data()))
    return imports()


@routes.post("/imports/<int:number>/<any(look, stop, remove):action>")
def act(number: int, action: str) -> Any:
    getattr(workspace().importer, action)(number)
    return imports()
