"""The maze file formats. Each is read by the module of the same name in `formats`."""

# The first that claims a file reads it.
FORMATS = (
    *("png", "tiled", "movingai", "pyamaze", "mms", "list"),
    *("box", "posts", "matrix", "wide", "grid"),
)
# What `--format` takes. Tiled's and Moving AI's files cannot be mistaken for another format.
FORMAT_NAMES = tuple(name for name in FORMATS if name not in ("tiled", "movingai"))
