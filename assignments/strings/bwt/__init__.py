"""The Burrows-Wheeler transform as an index of a genome."""
