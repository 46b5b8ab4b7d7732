"""Building the shipped models, and fitting the ranker to a user's labelled documents."""
