server:
  port: 8080
  timeout_seconds: 30
cache:
  enabled: true
  regions: [north, coast]
