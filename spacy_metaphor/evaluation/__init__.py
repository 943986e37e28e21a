"""Scoring models on gold data."""
