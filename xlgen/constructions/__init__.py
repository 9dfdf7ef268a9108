"""Constructions that translate interface labels: learning them from pairs, and looking them up."""
