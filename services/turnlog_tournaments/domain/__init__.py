"""The rules of a tournament: entries, pairings, results, rulings and standings. No I/O."""
