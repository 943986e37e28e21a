"""The results page: every shipped model and method on every test set."""
