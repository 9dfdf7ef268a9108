"""A language's lexicon and grammar, derived from its tagged text."""
