"""How hard a board is: rating, the scale, journals and people."""
