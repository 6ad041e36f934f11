"""The terminal interface. Only `terminal`, `painter` and `fullscreen` touch the terminal itself."""
