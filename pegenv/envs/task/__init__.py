"""What is played: levels, actions, observations and rewards."""
