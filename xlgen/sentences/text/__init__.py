"""From ordinary text to tokens, and back."""
