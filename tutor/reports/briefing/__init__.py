"""What a TA wants to know before a section meets: who is stuck, and on what."""
