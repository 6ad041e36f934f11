"""HTTP on the server's port."""
