"""From word vectors to a phrase vector, and back."""
