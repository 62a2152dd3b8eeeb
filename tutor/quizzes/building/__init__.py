"""The staff's side of a quiz: choosing its questions, its settings and its dates."""
