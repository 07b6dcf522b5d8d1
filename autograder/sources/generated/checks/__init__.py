"""What `verify` and `release` check of a problem."""
