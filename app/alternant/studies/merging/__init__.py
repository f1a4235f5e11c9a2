"""The round trip: a set goes out to a spreadsheet, and what was added or recoded there comes back by id."""
