"""Text as the models see it: its words, and how two tokenisations line up."""
