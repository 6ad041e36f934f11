"""The answers of the JSON API."""

from msgspec import Struct


class ListedRoom(Struct):
    code: str
    url: str
    racers: int
    phase: str
    settings: dict[str, str | float | int | bool | None]
