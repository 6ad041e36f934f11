"""The browser client: static files, which the server sends as they are."""
