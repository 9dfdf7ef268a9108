"""Language models of the target side."""
