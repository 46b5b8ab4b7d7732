"""Getting documents into an index and keeping them up to date, with every record accounted for."""
