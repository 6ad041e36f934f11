"""What a `hello` says of its sender, and what the sender is told first."""

from maze_server.game.events import Member
from maze_server.game.races import Races
from maze_server.game.seats import Seats, player_id
from maze_server.game.setup import Setup
from maze_shared.names import NAME_COLUMNS, clean_name, isolated, plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_indexes
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.links import room_link

# For other people's clients. None of ours reads it.
FEATURES = (
    "fog lobby replays rooms json ping chat configure match gems players daily ghost again claim"
    " head_starts profile react modes party season"
)
RESTARTED = (
    "The server has restarted. Its rooms, match points and any race under way are lost. "
    "Finished races and ratings are kept."
)


def introduce(member: Member, hello: m.Hello) -> None:
    member.name, member.watches = clean_name(hello.name, ""), hello.role == "watcher"
    member.colour, member.character = hello.colour, hello.character
    member.player = member.player or player_of(hello)


def player_of(hello: m.Hello) -> str | None:
    return player_id(hello.secret, bot=bool(hello.bot)) if hello.secret else None


def welcome_for(member: Member, setup: Setup, seats: Seats, races: Races) -> m.Welcome:
    welcome = m.Welcome(VERSION, FEATURES.split(), setup.code, races.number, run=setup.run)
    welcome.link = member.page_url and room_link(member.page_url, setup.code)
    if not (seat := seats.of(member)):
        return welcome
    welcome.id, welcome.name, welcome.token = seat.id, seat.name, seat.token
    welcome.twin = seats.of_player(seat.player)[0].id if seat.twin else None
    welcome.seq, welcome.trail = 0, ""
    if races.latest and (entry := races.latest.race.entries.get(seat.id)):
        racer = entry.racer
        welcome.seq, welcome.trail = entry.seq, racer.trail.decode()
        if racer.maze.gems:
            welcome.gems = gem_indexes(racer.held)
    return welcome


def notice_for(
    member: Member, hello: m.Hello, setup: Setup, seats: Seats, *, daily: bool
) -> m.Notice | None:
    """Whatever is not as the newcomer would expect."""
    sentences = [RESTARTED] if hello.run not in (None, setup.run) else []
    if hello.claim and (seat := seats.of(member)) and not seat.twin:
        sentences.append(f"You have taken over as {isolated(seat.name)}.")
    if not hello.token:
        if daily and not member.watches:
            sentences.append("Only your first try at the daily maze counts, from its first step.")
        if member.name and member.name != plain(hello.name or ""):
            sentences.append(f"A name has {NAME_COLUMNS} letters at most, so yours was cut.")
        if (seat := seats.of(member)) and seat.twin:
            first = isolated(seats.of_player(seat.player)[0].name)
            sentences.append(f"You are already here as {first}, so this second seat is unrated.")
    return m.Notice(" ".join(sentences)) if sentences else None
