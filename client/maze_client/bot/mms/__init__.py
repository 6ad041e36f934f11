"""Micromouse programs, which speak the line protocol of the mms simulator."""
