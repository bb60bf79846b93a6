zone: by-app-name
