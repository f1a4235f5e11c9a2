"""Who someone is, and what they may do in a study."""
