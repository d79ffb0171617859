"""What is seen in frames: faces, their quality and their tracks."""
