"""Shape functions: each takes a palette and a scale and draws one thing. The painter bakes them once."""
