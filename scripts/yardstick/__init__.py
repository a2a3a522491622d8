"""What the kernel is measured against: the rules in plain C++, and the same game on pymunk."""
