"""Replays: the file, playing one through the rules, and ghosts."""
