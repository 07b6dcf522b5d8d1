"""A beam search for a motif."""
