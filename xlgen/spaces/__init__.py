"""Vector spaces and search in them."""
