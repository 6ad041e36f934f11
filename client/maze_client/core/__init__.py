"""What a client knows and decides. Nothing here does I/O."""
