"""Batches, threads, processes and start-up."""

import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

SUBJECTS = ["Inflation", "The old dog", "A quiet committee of experts", "She"]
ENDINGS = ["devoured our savings.", "swallowed the meat.", "fell.", "built a very strong case."]
TEXTS = [f"{subject} {ending}" for subject in SUBJECTS for ending in ENDINGS] * 3


def results(docs):
    return [doc.user_data for doc in docs]


@pytest.fixture
def run_script(base_install, tmp_path):
    """Run code in a new process of the base install, and return what it prints."""

    def run(code):
        script = tmp_path / "script.py"
        script.write_text(f"import sys, spacy\nTEXTS = {TEXTS!r}\n{textwrap.dedent(code)}")
        command = [base_install / "python", script]
        done = subprocess.run(command, capture_output=True, text=True, timeout=200)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.mark.parametrize("batch_size", [1, 5, 1000])
def test_scores_do_not_depend_on_the_batch(nlp, batch_size):
    assert results(nlp.pipe(TEXTS, batch_size=batch_size)) == results(map(nlp, TEXTS))


def test_a_batch_of_several_parts_keeps_its_order(nlp):
    texts = [f"{text} " * 40 for text in TEXTS]
    assert results(nlp.pipe(texts)) == results(map(nlp, texts))


def test_pipe_reads_no_further_than_its_batch(nlp):
    texts = iter(TEXTS)
    next(nlp.pipe(texts, batch_size=2))
    assert len(list(texts)) == len(TEXTS) - 2


def test_an_error_handler_skips_only_the_bad_batch(monkeypatch):
    from spacy_metaphor.tagger import runtime

    def find_words(doc, rule, real=runtime.find_words):
        if doc.text == "bad":
            raise RuntimeError
        return real(doc, rule)

    monkeypatch.setattr(runtime, "find_words", find_words)
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(["a", "bad", "c"], batch_size=1)] == ["a", "c"]


def test_threads_share_one_pipeline(nlp):
    fresh = spacy.blank("en")
    fresh.add_pipe("metaphor")
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda _: results(fresh.pipe(TEXTS)), range(12)))
    assert found == [results(nlp.pipe(TEXTS))] * 12


def test_pickle_after_running(nlp):
    expected = results(nlp.pipe(TEXTS))
    assert results(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == expected


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_several_processes_after_the_parent_has_run(run_script, start_method):
    code = f"""
        import multiprocessing
        if __name__ == "__main__":
            multiprocessing.set_start_method({start_method!r})
            nlp = spacy.blank("en")
            nlp.add_pipe("metaphor", config={{"prefix": "my_"}})
            expected = [doc.user_data for doc in nlp.pipe(TEXTS)]
            docs = nlp.pipe(TEXTS, n_process=2, batch_size=8)
            print([doc.user_data for doc in docs] == expected)
    """
    assert run_script(code) == "True\n"


def test_making_a_language_loads_no_runtime_and_reads_no_model(run_script):
    code = """
        opened = []
        sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
        print(spacy.blank("en").has_factory("metaphor"))
        print([name for name in ("onnxruntime", "tokenizers") if name in sys.modules])
        print([path for path in opened if "spacy_metaphor/models" in path])
    """
    assert run_script(code) == "True\n[]\n[]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="uses CPU affinity and /proc")
@pytest.mark.parametrize("limit", ["os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})", ""])
def test_no_more_threads_than_cores(run_script, limit):
    code = f"""
        import os
        {limit}
        nlp = spacy.blank("en")
        nlp.add_pipe("metaphor", config={{"threads": 64}})
        before = len(os.listdir("/proc/self/task"))
        list(nlp.pipe(TEXTS))
        cores = len(os.sched_getaffinity(0))
        print(len(os.listdir("/proc/self/task")) - before <= (cores if cores > 1 else 0))
    """
    assert run_script(code) == "True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_service_stays_flat_and_silent(run_script):
    code = """
        def megabytes():
            return int(open("/proc/self/statm").read().split()[1]) * 4096 / 1e6

        nlp = spacy.blank("en")
        nlp.add_pipe("metaphor")
        sizes = []
        for turn in range(8):
            for number, text in enumerate(TEXTS * 2):
                with nlp.memory_zone():
                    nlp(f"{text} Case{turn}x{number} {'rose ' * (number % 20)}")
            sizes.append(megabytes())
        print(sizes[-1] - sizes[1] < 5)
    """
    assert run_script(code) == "True\n"


def test_training_without_the_extra_gives_the_install_command(run_script):
    code = """
        try:
            spacy.blank("en").add_pipe("metaphor_tagger")
        except ModuleNotFoundError as error:
            print(error)
    """
    assert 'pip install ".[train]"' in run_script(code)
