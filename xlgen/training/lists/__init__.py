"""What term lists and translation memories teach."""
