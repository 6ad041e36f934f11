"""What a room was opened with, and how its host changes that."""
