"""Label Studio: tasks with predictions out, its JSON export back."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from ...errors import MetaphorError
from ..stored import placed
from .answers import METAPHOR_LABEL, Answers, from_utf16
from .sample import Sample, Sentence

CONFIG = Path(__file__).parent.parent / "templates" / "label-studio.xml"


def format_tasks(sample: Sample, *, blind: bool) -> str:
    tasks = []
    for sentence in sample.sentences.values():
        task: dict[str, Any] = {
            "data": {"text": sentence.text, "sentence": sentence.id, "doc_id": sentence.doc_id}
        }
        if not blind:
            model = f"{sample.model['name']} {sample.model['version']}"
            task["predictions"] = [{"model_version": model, "result": _regions(sentence)}]
        tasks.append(task)
    return json.dumps(tasks, indent=1) + "\n"


def _regions(sentence: Sentence) -> list[dict[str, Any]]:
    return [
        {
            "id": f"{sentence.id}-{index}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": word.start,
                "end": word.end,
                "text": sentence.spelling(index),
                "labels": [METAPHOR_LABEL],
            },
        }
        for index, word in enumerate(sentence.words)
        if word.flagged
    ]


def read_export(sample: Sample, path: Path) -> dict[str, Answers]:
    """Each user's answers. Predictions, drafts and skipped tasks are not answers."""
    users: dict[str, Answers] = defaultdict(Answers)
    try:
        tasks = json.loads(path.read_bytes())
    except ValueError as error:
        raise MetaphorError(f"{path} is not JSON ({error}). Export it again.") from error
    for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], start=1):
        with placed(f"{path}, task {number}"):
            try:
                sentence = sample.find(task["data"]["sentence"], task["data"]["text"])
                for annotation in filter(_is_submitted, task.get("annotations", [])):
                    regions = [row for row in annotation["result"] if row["type"] == "labels"]
                    marks = [_mark(sentence.text, region["value"]) for region in regions]
                    users[_user(annotation)].add_marks(sentence, marks)
            except (KeyError, TypeError, AttributeError) as error:
                raise MetaphorError(
                    f"This is not one of our tasks as Label Studio exports them ({error!r}). "
                    "Export in the format JSON, not JSON-MIN."
                ) from error
    return users


def _is_submitted(annotation: dict[str, Any]) -> bool:
    # "Create Annotations From Predictions" makes annotations that nobody spent any time on.
    is_copy = annotation.get("parent_prediction") and annotation.get("lead_time") is None
    return not is_copy and not annotation.get("was_cancelled")


def _user(annotation: dict[str, Any]) -> str:
    user, editor = annotation["completed_by"], annotation.get("updated_by")
    if editor is not None and _user_id(editor) != _user_id(user):
        raise MetaphorError(
            f"User {_user_id(editor)} changed what user {_user_id(user)} had marked, so the marks "
            "are neither's. Give each annotator a project of their own."
        )
    if isinstance(user, dict):
        return user.get("email") or f"user {user['id']}"
    return f"user {user}"


def _user_id(user: Any) -> Any:
    return user["id"] if isinstance(user, dict) else user


def _mark(text: str, value: dict[str, Any]) -> tuple[int, int]:
    """Label Studio counts characters, but old releases count UTF-16 units. The text tells which."""
    if value["labels"] != [METAPHOR_LABEL]:
        raise MetaphorError(f"The label {value['labels']} is unknown. Use {METAPHOR_LABEL!r} only.")
    start, end, marked = value["start"], value["end"], value["text"]
    for span in ((start, end), from_utf16(text, start, end)):
        if span and span[0] >= 0 and text[span[0] : span[1]].strip() == marked.strip():
            return span
    raise MetaphorError(
        f"The mark {marked!r} is at {start}-{end}, where the text has {text[start:end]!r}. "
        "Mark the word again."
    )
