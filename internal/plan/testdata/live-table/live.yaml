NAME     STATUS   AGE
worker   Ready    3d
