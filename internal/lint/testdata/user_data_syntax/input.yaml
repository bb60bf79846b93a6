apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: unclosed}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="cut"

    --cut
    Content-Type: text/x-shellscript

    #!/bin/sh
    echo $HOME

---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: one-part}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: text/plain

    hello
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: type}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    [settings.kubernetes]
    registry-qps = "20"
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: script}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    #!/bin/sh
    echo $HOME
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="cut"

    --cut
    Content-Type: text/x-shellscript

    #!/bin/sh
    true
    --cut--
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-rest-follows}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="cut"

    --cut
    Content-Type: text/x-shellscript

    #!/bin/sh
    ${REST}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-toml}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    [settings.kubernetes]
    registry-qps = ${QPS}
