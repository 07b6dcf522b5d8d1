"""Models with hidden states, and how to infer them."""
