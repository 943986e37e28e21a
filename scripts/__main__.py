"""The steps that project.yml runs beside spaCy's commands and `spacy-metaphor`'s."""

from spacy_metaphor.cli.running import make_app, run

from .results.command import write_results

app = make_app("The steps of the spaCy project. Run them from the repository's root.")
app.callback()(lambda: None)
app.command("results-page")(write_results)


def main() -> None:
    run(app, "python -m scripts")


if __name__ == "__main__":
    main()
