"""Learning the parts of a model for the WordNet and visual methods."""
