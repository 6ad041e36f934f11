"""Running bots: built in, from a Python file, or over the mms protocol."""
