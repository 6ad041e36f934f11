"""The lab: running students' code, tracing searches, and taking hand-ins."""
