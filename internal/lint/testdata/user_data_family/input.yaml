apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: toml}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    [settings.kernel]
    lockdown = "integrity"
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: node-config}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: cloud-config}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    #cloud-config
    packages: [jq]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: boundary}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="other"

    --cut
    Content-Type: text/x-shellscript

    #!/bin/sh
    --cut--
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: mislabelled}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="cut"

    --cut
    Content-Type: text/x-shellscript

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig

    --cut--
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: tags}
spec:
  amiSelectorTerms: [{alias: "windows2022@latest"}]
  userData: |
    <powershell>
    Get-Date
    </powershell>
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: nothing}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  amiFamily: Custom
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    #!/bin/sh
    cat > /etc/eks/nodeadm.d/more.yaml <<END
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    END
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-windows}
spec:
  amiSelectorTerms: [{alias: "windows2022@latest"}]
  userData: |
    Get-Date
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: encoded}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: IyEvYmluL2Jhc2gKZWNobyBoaQo=
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: bootstraps-twice}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
  userData: |
    #!/bin/bash
    /etc/eks/bootstrap.sh one
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-edits-bootstrap}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
  userData: |
    #!/bin/bash
    sed -i 's/a/b/' \
      /etc/eks/bootstrap.sh
