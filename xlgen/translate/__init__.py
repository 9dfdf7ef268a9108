"""Translation of words and noun phrases."""
