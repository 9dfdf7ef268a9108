"""The pipeline from raw text to a model folder."""
