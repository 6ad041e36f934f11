"""The `maze-lab` command: mazes, solvers, tournaments and records, with no server."""
