"""Batch export, term extraction and glossaries."""
