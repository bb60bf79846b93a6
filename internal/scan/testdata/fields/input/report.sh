kubectl get nodepools -o jsonpath='{.items[*].spec.ttlSecondsAfterEmpty}'
# It was .spec.ttlSecondsUntilExpired once.
