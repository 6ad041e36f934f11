"""The ssh door: a process of the server's, which runs the terminal client for each visitor."""
