"""What a server and its ssh door tell each other as the door starts, as one line of JSON each."""

from msgspec import Struct

TOKEN_HEADER = "Maze-Door"


class DoorSetup(Struct):
    """It comes by a pipe, so that no other user can read the token."""

    host: str | None  # to listen on. None is every interface
    port: int
    server_url: str
    token: str  # with it, the server believes what the door says of a visitor's address
    folder: str  # for the door's keys


class DoorReport(Struct):
    """Either that it listens, or why it cannot."""

    fingerprint: str = ""
    problem: str = ""
