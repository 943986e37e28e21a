from spacy_metaphor.cli.running import run

from .steps import app

if __name__ == "__main__":
    run(app, "python -m scripts")
