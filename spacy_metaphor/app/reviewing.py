"""The routes of the page that reviews a random sample."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel, Field

from ..analysis.review.drawing import draw_from
from ..analysis.selection import Selection
from .exploring import address_filters
from .web import show_page, workspace

routes = Blueprint("reviewing", __name__)


class _Draw(BaseModel):
    sentences: int = Field(ge=1, le=2000)
    by: list[str]


class _Answer(BaseModel):
    sentence: str
    metaphors: list[int]


@routes.get("/review")
def page() -> Any:
    return show_page("review")


@routes.get("/samples")
def samples() -> Any:
    with workspace().lock:
        own = workspace().samples
        return {
            "selection": Selection(workspace().study(), address_filters()).describe(),
            "samples": list(map(own.describe, own.numbers())),
        }


@routes.post("/samples")
def draw() -> Any:
    wanted = _Draw.model_validate_json(request.get_data())
    with workspace().lock:
        selection, own = Selection(workspace().study(), address_filters()), workspace().samples
        own.add(draw_from(selection, wanted.by, wanted.sentences, seed=own.next_number()))
    return {}


@routes.post("/samples/<int:number>")
def answer(number: int) -> Any:
    given = _Answer.model_validate_json(request.get_data())
    with workspace().lock:
        workspace().samples.answer(number, given.sentence, given.metaphors)
    return {}
