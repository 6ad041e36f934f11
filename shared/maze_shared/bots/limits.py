"""What any bot that is someone's own program may take, and may know of a seed."""

import hashlib

START_SECONDS = 5  # to load, before any thinking is counted
THINKING_SECONDS = 2  # about one step
MEMORY_MIB = 512  # when it is being marked
SEARCH_SECONDS = 2  # for one whole search
BOT_SEEDS = 1_000_000  # how many seeds there are for a bot's own randomness


def bot_seed(seed: int) -> int:
    """The seed of a bot's randomness, on the maze of this seed.

    A bot can work it out, and print it. So it holds none of the digits of a long seed, from which
    the bot could make the maze. A short one is no secret, since every short one can be tried.
    """
    if seed < BOT_SEEDS:
        return seed
    return int.from_bytes(hashlib.sha256(str(seed).encode()).digest(), "big") % BOT_SEEDS
