"""`metaphor_explain`: what a flagged word means, where it comes from and how vivid it is."""
