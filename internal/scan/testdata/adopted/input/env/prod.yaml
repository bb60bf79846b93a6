logConfig: {enabled: true}
