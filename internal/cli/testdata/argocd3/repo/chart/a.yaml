size: a
