"""What `--format` takes. Tiled's and Moving AI's files cannot be mistaken for another format."""

FORMAT_NAMES = ("png", "pyamaze", "mms", "list", "box", "posts", "matrix", "wide", "grid")
