"""Who is speaking, from the motion of a mouth against the sound."""
