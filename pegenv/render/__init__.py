"""Pictures, films and terminal frames of a game. Everything here reads state and changes none."""
