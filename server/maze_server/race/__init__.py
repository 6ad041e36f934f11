"""One live race: what each member is shown, its house bots, and its results."""
