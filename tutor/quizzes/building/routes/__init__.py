"""The staff's pages about quizzes, a blueprint for each subject."""
