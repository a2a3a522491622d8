"""Why a board is as hard as it is, in words and pictures."""
