"""How large a maze can be."""

MAX_SIDE = 1001
MAX_GOALS = 4096
MAX_GEMS = 14  # the best order takes 2^N steps to find
