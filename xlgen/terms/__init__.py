"""Sources of wording: approved terms, translation memories and text of the domain."""
