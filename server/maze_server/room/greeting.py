"""What a `hello` says of its sender, and what the sender is told first."""

from maze_server.people.audience import Member
from maze_server.people.seats import Seat, player_id
from maze_server.programmes.plain import RoomParts
from maze_server.room.races import Races
from maze_server.room.roster import twin_of
from maze_shared.names import NAME_COLUMNS, clean_name, isolated, plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_indexes
from maze_shared.protocol.limits import VERSION
from maze_shared.protocol.links import room_link

# For other people's clients. None of ours reads it.
FEATURES = (
    "fog lobby replays rooms json ping chat configure match gems players daily ghost again claim"
    " head_starts profile react modes party season new_match if_seated kept_rooms teams expedition"
)
ROOM_LOST = (
    "The server has restarted, and this room's match and any race under way are lost. "
    "Finished races and ratings are kept."
)
_ROOM_KEPT = "The server has restarted. Your room and your points are as they were."
_FOG_NOTICE = m.Error(
    "not_allowed",
    "This room races in fog: without the host key, a watcher sees only the standings.",
)


def introduce(member: Member, hello: m.Hello) -> None:
    member.name = clean_name(hello.name, "")
    member.watches = hello.role == "watcher"
    member.colour = hello.colour
    member.character = hello.character
    member.player = member.player or player_of(hello)


def player_of(hello: m.Hello) -> str | None:
    return player_id(hello.secret, bot=bool(hello.bot)) if hello.secret else None


def welcome_for(member: Member, room: RoomParts, races: Races) -> m.Welcome:
    setup = room.setup
    seat = room.seats.of(member)
    welcome = m.Welcome(VERSION, FEATURES.split(), setup.code, room.races_started, run=setup.run)
    welcome.link = member.page_url and room_link(member.page_url, setup.code)
    welcome.ssh_port = member.ssh_port
    welcome.host = room.entrance.hosts.is_host(member) or None
    if not seat:
        return welcome
    welcome.id = seat.id
    welcome.name = seat.name
    welcome.token = seat.token
    welcome.twin = twin_of(room, seat)
    if seat is races.programme.limited_host:
        welcome.host = True
    entry = races.latest.race.entries.get(seat.id) if races.latest else None
    welcome.seq = entry.seq if entry else 0
    welcome.trail = entry.racer.trail.decode() if entry else ""
    if entry and entry.racer.maze.gems:
        welcome.gems = gem_indexes(entry.racer.held)
    return welcome


def notices_for(
    member: Member, hello: m.Hello, room: RoomParts, races: Races, *, reopened: bool
) -> list[m.Message]:
    """Whatever is not as the newcomer would expect."""
    seat = room.seats.of(member)
    sentences = []
    if hello.run not in (None, room.setup.run):
        sentences.append(_ROOM_KEPT if reopened else ROOM_LOST)
    if hello.claim and seat:
        sentences.append(f"You have taken over as {isolated(seat.name)}.")
    if not hello.token and member.name and member.name != plain(hello.name or ""):
        sentences.append(f"A name has {NAME_COLUMNS} letters at most, so yours was cut.")
    if not hello.token and seat and seat.twin:
        sentences.append(_second_seat(room.seats.first_seat(seat.player)))
    notices: list[m.Message] = [m.Notice(" ".join(sentences))] if sentences else []
    fog = (races.running.plan.options if races.running else room.settings.race).fog
    if fog and member.watches and not member.has_key and races.programme.warns_blind_watchers:
        notices.append(_FOG_NOTICE)
    return notices


def _second_seat(first: Seat | None) -> str:
    if not first:
        return "You share this device with another player, so your seat is unrated."
    return f"You are already here as {isolated(first.name)}, so this second seat is unrated."
