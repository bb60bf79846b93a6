auto = "a"
