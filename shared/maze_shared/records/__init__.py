"""What outlives a race: its replay and its results."""
