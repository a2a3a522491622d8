"""Generated levels, and the validator that any board can be held to."""
