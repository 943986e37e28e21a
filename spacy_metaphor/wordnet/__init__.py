"""WordNet best fit."""
