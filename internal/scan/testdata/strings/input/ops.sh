kubectl get provisioners -o name
kubectl get nodes -o jsonpath='{..labels.karpenter\.sh/provisioner-name}'
kubectl wait machines.karpenter.sh --for condition=MachineInitialized
kubectl get awsnodetemplate,nodepools
kubectl -n kube-system get configmap karpenter-global-settings
kubectl get machines -n capi-system
