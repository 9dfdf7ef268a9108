"""Sentence translation from learned constructions."""
