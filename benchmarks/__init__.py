"""Speed and accuracy measurements. Each module prints its figures as a last line of JSON."""
