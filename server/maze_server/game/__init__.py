"""A room and its races. Nothing here does I/O: messages and times go in, and events come out."""
