"""What is made from a view or a log (stories, pictures, replay pages), where, and its cache."""
