"""The checks that say whether segments are real, and the verdict drawn from them."""
