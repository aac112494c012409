"""From files to one `Sample`: `reading`, then `splitting`. Multiple choice is in `questions`."""
