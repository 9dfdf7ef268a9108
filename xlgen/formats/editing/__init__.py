"""Files that are written back with additions, and with everything else as it was."""
