"""How large a maze can be."""

MAX_SIDE = 1001
MAX_GOALS = 4096
