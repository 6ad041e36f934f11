"""What the tests stand on: servers, sockets, relays and terminals of their own."""
