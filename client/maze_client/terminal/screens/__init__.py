"""The full-screen views, each with its own keys."""
