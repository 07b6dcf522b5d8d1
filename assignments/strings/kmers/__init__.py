"""Frequent words, GC skew and the origin of replication."""
