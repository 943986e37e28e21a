"""Annotating files from start to end: all that `spacy-metaphor annotate` does but print."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from ..encoder.cores import allowed_cores
from ..errors import MetaphorError
from ..storage.decoding import Notify, file_type, ignore
from ..storage.spreadsheets import OnError, raise_error
from .annotation import (
    Annotated,
    AnnotationJob,
    PartResult,
    count_batches,
    current_pipeline,
    join_parts,
    make_batches,
)
from .jobs import Checkpoints, map_batches
from .pipeline_choice import PipelineChoice
from .readers.collection import Collection
from .readers.documents import Reading, ReadingOptions
from .readers.inputs import find_inputs
from .records import Record
from .writers.outputs import Columns, Output

# Takes the characters that are done, and the characters in all.
OnProgress = Callable[[int, int], None]
_MAY_HOLD_A_PARSE = (".conllu", ".spacy", ".xml", ".tei", ".vrt", ".vert", ".zip")


@dataclass
class Tally:
    """`documents` is known from the start. The other counts grow as documents are finished."""

    documents: int
    words: int = 0
    metaphors: int = 0
    filtered_out: int = 0

    def add(self, result: Annotated) -> Annotated:
        self.words += result.record["words"]
        self.metaphors += len(result.record["metaphors"])
        self.filtered_out += len(result.record.get("filtered_out", ()))
        return result


def annotate_files(
    inputs: Sequence[Path],
    output: Path | Callable[[Record, Tally], None],
    choice: PipelineChoice,
    options: ReadingOptions | None = None,
    *,
    scheduler: str | None = None,
    on_error: OnError = raise_error,
    notify: Notify = ignore,
    on_progress: OnProgress | None = None,
) -> Tally:
    """Write the annotated files and folders to `output`, or hand it each record in turn.

    `on_error` is told of each row or file that is left out, and `notify` of all else that is worth
    knowing. Any callback may raise to stop the run: the same call then goes on from where it was.
    """
    files = find_inputs(inputs, notify)
    choice = _with_full_paths(choice)
    if choice.needs_parse and any(file_type(file) in _MAY_HOLD_A_PARSE for file in files):
        choice = replace(choice, has_parse=True)
    lang = current_pipeline(choice).nlp.lang or "xx"
    reading = Reading(lang, choice.tokenize, on_error, notify, **vars(options or ReadingOptions()))
    kept = [*files, *filter(None, [reading.metadata])]
    target = Output(output, kept) if isinstance(output, Path) else None
    with (
        target.claimed() if target else nullcontext(),
        closing(Collection(files, reading)) as documents,
    ):
        if not documents.count:
            raise MetaphorError("There is no document to annotate, so nothing was written.")
        choice = replace(choice, has_parse=choice.has_parse and documents.is_parsed)
        tally = Tally(documents.count)
        job, processes = _plan(choice, documents, target, scheduler)
        checkpoints = Checkpoints(target.work_folder, job.settings) if target else None
        batches = map_batches(
            job,
            make_batches(documents, choice.tokenize),
            processes=processes,
            scheduler=scheduler,
            checkpoints=checkpoints,
        )
        with closing(batches):
            parts = _with_progress(batches, documents.characters, on_progress)
            results = map(tally.add, join_parts(documents, parts))
            if target:
                details = current_pipeline(choice).model.get("details", [])
                target.write(results, Columns(list(documents.meta_columns), details))
            elif callable(output):
                for record, _ in results:
                    output(record, tally)
    if checkpoints and checkpoints.reused:
        notify(f"Went on from an interrupted run. Batches reused: {checkpoints.reused:,}.")
    return tally


def _with_full_paths(choice: PipelineChoice) -> PipelineChoice:
    """Workers have other working folders."""
    paths = {
        name: str(Path(value).resolve())
        for name, value in (("pipeline", choice.pipeline), ("model", choice.model))
        if value and Path(value).exists()
    }
    return replace(choice, **paths)  # type: ignore[arg-type]


def _plan(
    choice: PipelineChoice, documents: Collection, target: Output | None, scheduler: str | None
) -> tuple[AnnotationJob, int]:
    """The job, and how many processes share it."""
    processes = 1
    if choice.needs_parse and not choice.has_parse and not scheduler:
        # A parser runs on one core, whereas the detector alone does best with threads.
        processes = min(
            choice.threads or allowed_cores(), allowed_cores(), count_batches(documents.characters)
        )
    load = replace(choice, threads=1) if processes > 1 else choice
    keep_docs = target is not None and target.needs_docs
    fingerprint = current_pipeline(choice).fingerprint
    return AnnotationJob(load, fingerprint, keep_docs, choice.min_novelty), processes


def _with_progress(
    batches: Iterable[list[PartResult]], total: int, on_progress: OnProgress | None
) -> Iterator[PartResult]:
    done = 0
    if on_progress:
        on_progress(done, total)
    for batch in batches:
        done += sum(len(record["text"]) for _, record, _ in batch)
        if on_progress:
            on_progress(done, total)
        yield from batch
