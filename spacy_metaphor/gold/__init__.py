"""The one gold format, with the scores measured against it."""
