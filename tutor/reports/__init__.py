"""What staff see of a class: the gradebook, the briefing and the analysis of quizzes."""
