"""The names that `--format` takes."""

FORMAT_NAMES = ("png", "pyamaze", "mms", "list", "box", "posts", "matrix", "wide", "grid")
