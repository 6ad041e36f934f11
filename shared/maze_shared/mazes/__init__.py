"""Mazes: the grid, and how one is made, read, written and searched."""
