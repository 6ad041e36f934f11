"""What any bot that is someone's own program may take."""

START_SECONDS = 5  # to load, before any thinking is counted
THINKING_SECONDS = 2  # about one step
MEMORY_MIB = 512  # when it is being marked
SEARCH_SECONDS = 2  # for one whole search
BOT_SEEDS = 1_000_000  # a bot is told only this much of a seed, or it could make the maze itself
