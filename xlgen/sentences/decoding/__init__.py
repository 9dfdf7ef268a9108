"""The searches that turn evoked constructions into a sentence, and the fitting of their weights."""
