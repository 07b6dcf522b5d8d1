"""The one owner of the handout's format: it writes a handout, and finds its questions again."""
