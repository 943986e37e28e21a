import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    path
    for pattern in ("*.md", "docs/*.md", "assets/*/*.md", "spacy_metaphor/models/*/*.md")
    for path in sorted(ROOT.glob(pattern))
]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(
            f"docs/{name}.md"
            for name in ("component", "training", "pair-methods", "hgfc", "explain")
        ),
    ],
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_the_readme_shows_real_output(run_cli, tmp_path, capsys):
    text, shown = re.search(
        r'echo "(.*)".*\n(.*\n)', (ROOT / "README.md").read_text("utf-8")
    ).groups()
    (tmp_path / "text.txt").write_text(text)
    run_cli("annotate", tmp_path / "text.txt", "--lang", "en")
    assert capsys.readouterr().out == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
