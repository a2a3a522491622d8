"""Everything that needs torch: networks, learning methods and the training run."""
