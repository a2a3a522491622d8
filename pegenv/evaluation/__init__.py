"""How good an agent is: playing many games, and what they show."""
