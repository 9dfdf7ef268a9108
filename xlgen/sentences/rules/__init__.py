"""Constructions with slots, learned from both sides of the bitext."""
