"""Students' hand-ins: reading them, running them in a sandbox, marking them, and advice."""
