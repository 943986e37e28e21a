"""What a reader has said of single words. It is kept apart from the results, and outlasts them."""
