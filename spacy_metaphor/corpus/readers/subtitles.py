"""Reading SubRip and WebVTT subtitles as running text, since sentences run across cues."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...errors import MetaphorError
from ...storage.decoding import file_type
from .documents import Document, Reading

# Placement such as {\an8}, and sounds such as [door slams].
_NOT_SPEECH = re.compile(r"\{\\[^{}]*\}|\[[^][]*\]|[♪♫]")
_TIMES = re.compile(r"^.{0,30}\d *--> *\d", re.MULTILINE)
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>) ?")
_SENTENCE_END = re.compile(r"[.!?…][\"”’»)]?$")
_PAUSE_SECONDS = 3


def read_subtitles(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    source = reading.read_whole(path).lstrip()
    kind = file_type(path)[1:]
    # A stray space spoils a cue's number. In WebVTT, though, a line of spaces is part of a cue.
    lines = [line.rstrip() or line * (kind == "vtt") for line in source.split("\n")]
    try:
        cues = webvtt.from_buffer(lines, format=kind).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise MetaphorError(f"{path} is not subtitles in the .{kind} format ({error}).") from error
    if (lost := len(_TIMES.findall(source)) - len(cues)) > 0:
        reading.on_error(MetaphorError(f"{path}: cues whose number or times are damaged: {lost}."))
    yield Document(name, str(path), "".join(_pieces(cues)).lstrip(), {})


def _pieces(cues: Iterable[Any]) -> Iterator[str]:
    last, last_shown, last_end = "", "", 0
    for cue in cues:
        has_paused = cue.start_in_seconds - last_end > _PAUSE_SECONDS
        lines = [line.strip() for line in cue.text.split("\n") if line.strip()]
        # Automatic captions scroll, so each repeats the line before.
        is_scrolled = lines[:1] == [last_shown] and cue.start_in_seconds == last_end
        last_shown, last_end = lines[-1] if lines else last_shown, cue.end_in_seconds
        for line in _NOT_SPEECH.sub("", html.unescape("\n".join(lines[is_scrolled:]))).split("\n"):
            speaker = _NEW_SPEAKER.match(line)
            if said := " ".join(line[speaker.end() if speaker else 0 :].split()):
                may_be_new = has_paused or _SENTENCE_END.search(last[-2:])
                is_new = speaker or (may_be_new and not said.lstrip(".…")[:1].islower())
                yield ("\n\n" if is_new else " ") + said
                last, has_paused = said, False
