"""The terminal interface. Only `terminal` and `fullscreen` touch the terminal itself."""
