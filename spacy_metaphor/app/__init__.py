"""A study in the browser: a server on this computer only, over the counts of `analysis`."""
