"""The spaCy project's workflows, cut down to tiny encoders and a few steps."""

import csv
import json
import lzma
import zipfile
from itertools import islice
from pathlib import Path

import spacy
import srsly


def overall(path):
    return next(iter(json.loads(path.read_text()).values()))["all"]


def text_sample(folder, source):
    folder.mkdir()
    with lzma.open(source, "rt", encoding="utf-8") as file:
        (folder / "sample.txt").write_text("".join(islice(file, 100)), "utf-8")
    return folder


def test_assets_are_the_published_ones_and_a_local_copy_serves(project, data):
    with (data / "sources.tsv").open() as file:
        sources = {row["url"]: row for row in csv.DictReader(file, delimiter="\t")}
    assets = srsly.read_yaml(Path(__file__).parents[1] / "project.yml")["assets"]
    downloads = [asset for asset in assets if "url" in asset]
    assert downloads
    for asset in downloads:
        source = sources[asset["url"]]
        assert (asset["dest"], asset["checksum"]) == (
            "${vars.data}/" + source["file"],
            source["md5"],
        )
    assert not (project("assets", as_typed=True).parent / "data").exists()


def test_quick(project):
    scores = overall(project("quick", as_typed=True, quick_steps=50) / "metrics/quick.json")
    assert scores["f1"] > 2 * scores["all_metaphor_f1"]


def test_english_from_data_to_package(project, data, tiny_encoder, tmp_path):
    work = project(
        "en",
        en_text=text_sample(tmp_path / "en", data / "en/text/fiction.txt.xz"),
        en_variant_words=500,
        en_teacher=tiny_encoder,
        en_teacher_steps=2,
        en_student=tiny_encoder,
        student_layers=1,
        en_student_pieces=2000,
        en_student_steps=2,
    )
    assert overall(work / "metrics/en-all.json")["words"] == 50_175
    (wheel,) = work.glob("pipelines/en_metaphor-*/dist/*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    (work / "models/en").rename(tmp_path / "moved")
    packaged = spacy.load(tmp_path / "installed/en_metaphor/en_metaphor-1.0.0")
    exported = spacy.blank("en")
    exported.add_pipe("metaphor", config={"model": str(tmp_path / "moved")})
    assert packaged("Prices rose.").user_data == exported("Prices rose.").user_data


def test_estonian_and_polish_from_data_to_package(
    project, data, tiny_multilingual_encoder, tmp_path
):
    work = project(
        "et-pl",
        et_text=text_sample(tmp_path / "et", data / "et/text/estner-news.txt.xz"),
        pl_text=text_sample(tmp_path / "pl", data / "pl/text/pcc.txt.xz"),
        words_per_file=2000,
        et_pl_variant_words=500,
        et_pl_teacher=tiny_multilingual_encoder,
        et_pl_teacher_steps=2,
        et_pl_student=tiny_multilingual_encoder,
        student_layers=1,
        et_pl_student_pieces=2000,
        et_pl_student_steps=2,
    )
    assert json.loads((work / "models/et_pl/meta.json").read_text())["offsets"].keys() == {
        "et",
        "pl",
    }
    assert overall(work / "metrics/teacher-hr.json")["words"] > 50_000
    assert len(list(work.glob("pipelines/[ep][tl]_metaphor-*/dist/*.whl"))) == 2
