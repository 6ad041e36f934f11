"""The replay and the results that are kept of a race."""
