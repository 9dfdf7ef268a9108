"""What stands around the noun phrases of a row: punctuation and conjunctions, taken off and put back."""
