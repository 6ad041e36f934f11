"""A room, put together. It does no I/O: messages and times go in, and events come out."""
