"""Admitting people to rooms, running the rooms on the event loop, and saving their races."""
