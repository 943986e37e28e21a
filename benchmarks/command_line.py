"""`spacy-metaphor annotate` against `nlp.pipe` on the same text, and its peak memory by size.

python benchmarks/command_line.py en text.txt.xz      # a paragraph a line; Linux only
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from spacy_metaphor.cores import allowed_cores
from spacy_metaphor.files import open_text

DOCUMENT_WORDS = 500
PIPE_SCRIPT = """
import csv, sys, spacy
csv.field_size_limit(2**30)
nlp = spacy.blank(sys.argv[1])
nlp.add_pipe("metaphor")
with open(sys.argv[2], encoding="utf-8", newline="") as file:
    for doc in nlp.pipe(row["text"] for row in csv.DictReader(file)):
        pass
"""


def documents(source: Path, words: int) -> Iterator[str]:
    """Paragraphs joined into documents. A source that is too short is read again."""
    paragraphs, size = [], 0
    for turn in count():
        if turn == 1:
            print(f"Note: {source} is repeated, so the vocabulary stops growing.")
        with open_text(source) as lines:
            for line in lines:
                paragraphs.append(" ".join(line.split()[: words - size]))
                size += len(paragraphs[-1].split())
                if size >= min(DOCUMENT_WORDS, words):
                    yield "\n\n".join(paragraphs)
                    paragraphs, size, words = [], 0, words - size
                if not words:
                    return


def write_corpus(source: Path, words: int, path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text"])
        writer.writerows([text] for text in documents(source, words))
    return path


def measure(*args: object) -> tuple[float, float]:
    """A Python process's seconds from start to end, and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, args)], stderr=subprocess.PIPE)
    assert process.stderr is not None
    messages = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang")
    parser.add_argument("text", type=Path)
    parser.add_argument("--speed-words", type=int, default=300_000)
    parser.add_argument("--rounds", type=int, default=3, help="of the speed test; 0 skips it")
    parser.add_argument("--memory-words", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--novel-words", type=int, default=850_000, help="about 5 MB; 0 skips it")
    parser.add_argument("--format", default="jsonl", help="the output's extension")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def annotate(path: Path) -> tuple[float, float]:
            command = ["-m", "spacy_metaphor", "annotate", path, "--lang", args.lang]
            return measure(*command, "-o", folder / f"out.{args.format}")

        def show(label: str, words: int, seconds: float, megabytes: float) -> None:
            speed = f"{words / seconds:8,.0f} words/s"
            print(f"{label:24}{words:12,} words{speed}{megabytes:7,.0f} MB at most", flush=True)

        print(f"{allowed_cores()} cores; whole processes, start-up included; .{args.format} output")
        if args.rounds:
            corpus = write_corpus(args.text, args.speed_words, folder / "corpus.csv")
            # In turns, so that a change in the machine's load touches both.
            rounds = [
                (measure("-c", PIPE_SCRIPT, args.lang, corpus), annotate(corpus))
                for _ in range(args.rounds)
            ]
            for label, runs in zip(
                ["nlp.pipe", "annotate"], zip(*rounds, strict=True), strict=True
            ):
                show(label, args.speed_words, *statistics.median_low(runs))
            share = statistics.median(pipe[0] / command[0] for pipe, command in rounds)
            print(f"annotate has {share:.0%} of nlp.pipe's speed")
        for words in args.memory_words:
            show(
                "annotate", words, *annotate(write_corpus(args.text, words, folder / "corpus.csv"))
            )
        if args.novel_words:
            novel = folder / "novel.txt"
            novel.write_text("\n\n".join(documents(args.text, args.novel_words)), "utf-8")
            show(
                f"one {novel.stat().st_size / 1e6:.1f} MB text", args.novel_words, *annotate(novel)
            )


if __name__ == "__main__":
    main()
