"""Sockets, frames and their limits. Nothing here knows a game rule."""
