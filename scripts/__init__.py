"""The spaCy project's own steps, which the wheel does not hold: `python -m scripts --help`."""
