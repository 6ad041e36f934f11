"""Reaching a server, and what is kept on disk to come back to it."""
