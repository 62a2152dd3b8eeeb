"""Problems, and the attempts and grades on them. Nothing else writes an attempt or a grade."""
