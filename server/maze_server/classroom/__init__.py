"""A class on the server: the lab, its hand-ins, and the runs for a final."""
