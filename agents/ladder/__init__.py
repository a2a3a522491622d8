"""The simulated players by which boards are rated."""
