"""The client, the bot runner and the lab. Internal."""
