"""The rules of a race. They do no I/O: time is always an argument."""
