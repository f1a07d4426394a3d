# The agent alone, which reports to another cluster.
image: { repository: registry.example.com/tierline }
ca: { configMap: trusted-ca, key: ca-bundle.crt }
server: { enabled: false }
agent:
  enabled: true
  server: https://tierline.example.com
  token: { secret: tierline-agent, key: token }
  args: [--interval, '60']
