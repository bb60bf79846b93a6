locals { tool = "tf" }
