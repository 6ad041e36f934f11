"""The server: rooms, and the gateway to them. Internal."""
