"""The ways to play. A mode is one file here, and one line in the list below."""

from maze_shared.modes.expedition import Expedition
from maze_shared.modes.minotaur import Minotaur
from maze_shared.modes.race import FirstToGoal
from maze_shared.modes.rush import Rush
from maze_shared.rules.mode import Mode

_LIST: list[type[Mode]] = [
    FirstToGoal,
    Rush,
    Minotaur,
    Expedition,
]

MODES = {mode.name: mode for mode in _LIST}
USUAL_MODE = _LIST[0]  # messages and replays name a mode only if it is another
