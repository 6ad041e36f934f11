"""One module for each format. `claims` says whether a file is its own, and `read` reads it."""
