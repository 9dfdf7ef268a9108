"""A translation memory: its segments, and the terms that are learned from them."""
