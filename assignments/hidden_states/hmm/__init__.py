"""A hidden Markov model with two states."""
