"""A corpus's results as columns of numbers, which stay on disk and are quick to filter."""
