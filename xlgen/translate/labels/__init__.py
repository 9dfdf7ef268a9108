"""Interface labels: constructions around noun phrases, threaded together a batch at a time."""
