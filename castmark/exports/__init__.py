"""What Castmark writes for people and their tools."""
