role: nodes
