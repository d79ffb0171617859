"""What is said in a title: words with their times."""
