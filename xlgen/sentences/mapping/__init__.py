"""What corresponds to what: lines, words and constructions of the two languages."""
