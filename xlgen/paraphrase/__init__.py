"""Other words for a noun or an adjective-noun phrase, in the same language."""
