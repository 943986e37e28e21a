"""Making training data for a small model out of raw text and large models."""
