"""Tokens, tags and counts, as map and reduce over shards."""
