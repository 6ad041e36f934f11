"""The wire protocol, described in docs/protocol.md."""
