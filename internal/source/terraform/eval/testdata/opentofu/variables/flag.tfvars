flag = "flag"
