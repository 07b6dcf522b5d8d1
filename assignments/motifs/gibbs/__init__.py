"""A motif by Gibbs sampling."""
