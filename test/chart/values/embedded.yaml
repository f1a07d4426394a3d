# The least that runs on OpenShift, with an agent beside the server.
image: { repository: registry.example.com/tierline }
server:
  host: tierline.apps.example.com
  adminToken: { secret: tierline, key: admin-token }
agent:
  enabled: true
  token: { secret: tierline-agent, key: token }
