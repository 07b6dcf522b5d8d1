"""Assembly with a de Bruijn graph."""
