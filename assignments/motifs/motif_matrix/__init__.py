"""A position matrix from aligned sites."""
