"""Students' hand-ins: reading them, and running them in a sandbox."""
