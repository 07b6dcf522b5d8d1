"""EM for a coin that is exchanged at an unknown toss."""
