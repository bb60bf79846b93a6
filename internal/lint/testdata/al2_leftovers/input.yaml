apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: bootstrap}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    #!/bin/sh
    amazon-linux-extras install epel
    /etc/eks/bootstrap.sh one
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    #!/bin/sh
    # was: /etc/eks/bootstrap.sh
    yum install -y jq
    mkdir /etc/containerd/certs.d
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-al2}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
  userData: |
    #!/bin/sh
    amazon-linux-extras install epel
