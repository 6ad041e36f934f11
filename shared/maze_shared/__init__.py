"""What the server and the client share. Only `maze_shared.bots` is public."""
