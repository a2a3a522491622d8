"""The `siege` family: a picture among a biome's fixtures, with pickups to collect and a quota to earn."""
