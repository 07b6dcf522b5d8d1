"""Regulatory DNA as text without spaces: segment it with a dictionary of words."""
