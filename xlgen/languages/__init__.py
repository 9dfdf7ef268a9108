"""What differs by language: forms, agreement, order and linking words."""
