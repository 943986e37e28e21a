"""Finding pairs, and all that the three pair methods share."""

from .finding import find_pairs

__all__ = ["find_pairs"]
