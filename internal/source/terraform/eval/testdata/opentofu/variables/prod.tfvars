unset = "never loaded"
