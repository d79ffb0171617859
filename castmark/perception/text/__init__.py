"""What is written in frames: lines of text, with their places and spans."""
