locals { tool = "tofu" }
