"""The numbers that both sides of the protocol rely on."""

VERSION = 1
DEFAULT_PORT = 8765
NEARBY_SERVICE = "_maze-race._tcp.local."

MAX_SPEED = 1000
MAX_FOG = 16
MAX_PLAYERS = 5000

MAX_MESSAGE_BYTES = 4096
SPARE_MESSAGES_A_SECOND = 50  # on top of the room's speed
MESSAGE_BURST = 1024
MAX_WAITING_STEPS = 1024
MAX_UNSENT_BYTES = 2**20
MAX_TICK_ROWS = 128
MAX_SAID_CHARACTERS = 200
HINT_TILES = 12

TICK_MS = 50
PHASE_REPEAT_MS = 5_000
HELLO_MS = 10_000
SILENCE_MS = 12_000  # with the time to notice it, this stays under the 15 s promised
AWAY_MS = 60_000  # a seat waits this long for its racer to come back

KEPT_MS = 15 * 60_000  # a room waits this long for its people, or for its server to start again

MAX_RECORDED_STEPS = 2_000_000  # of all the racers in a server's race: 18 MB while it runs
