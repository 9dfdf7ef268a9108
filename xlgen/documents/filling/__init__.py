"""Giving a sheet or a catalogue back with its translations."""
