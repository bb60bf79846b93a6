webhook: {timeoutSeconds: 5}
