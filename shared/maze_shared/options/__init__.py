"""The race options, their limits for guests, and the courses that they describe."""
