"""One file a command, which parses, calls and prints."""
