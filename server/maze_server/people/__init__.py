"""Who is in a room: its members, their seats, its host, and who is ready."""
