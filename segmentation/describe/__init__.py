"""Who the segments are: profiles, names, rules and a map."""
