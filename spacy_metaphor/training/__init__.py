"""Making models from data."""
