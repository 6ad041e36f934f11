"""Servers, sockets, relays and terminals for the tests."""
