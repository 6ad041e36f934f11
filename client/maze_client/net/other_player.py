"""`--player`: becoming a player from another device, or the one that this terminal was before."""

import click

from maze_client.net.address import Address
from maze_client.net.api import Api
from maze_client.net.identity import kept_secrets, secret_in, use_secret
from maze_client.net.memory import Memory
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import clean_name


def become_player(
    memory: Memory, key: str, given: str, server: Address | None, password: str | None
) -> None:
    """It asks first if that would put aside a player whom the server knows."""

    def name_of(secret: str) -> str | None:
        known = server and Api(server, password, secret).own_player()
        return clean_name(known.name) if known else None

    kept = kept_secrets(key)
    if given == "previous" and len(kept) < 2:
        raise BadInput("--player previous: this terminal has been no other player there")
    known_before = filter(name_of, kept[1:])
    secret = next(known_before, kept[1]) if given == "previous" else secret_in(given)
    name = name_of(secret)
    if not name and (name := name_of(trimmed := secret.rstrip(".,;:!?)>"))):
        secret = trimmed
    if "#player=" in given and server and not name:
        raise BadInput("the server knows no player by that link: check that none of it is missing")
    if kept and kept[0] == secret:
        return
    if kept and (present := name_of(kept[0])):
        other = name or "a player whom the server does not know"
        if not click.confirm(
            f"This terminal races as {present}. Race as {other} instead?", err=True
        ):
            raise CommandError(f"nothing was changed: this terminal still races as {present}")
        tell(f"To be {present} again, give --player previous.")
    use_secret(key, secret)
    memory.keep_name(name)
