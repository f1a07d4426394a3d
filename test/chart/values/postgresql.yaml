# Everything at once, on OpenShift.
image: { repository: registry.example.com/tierline, pullSecrets: [registry] }
ca: { configMap: trusted-ca, key: ca-bundle.crt }
server:
  host: tierline.apps.example.com
  adminToken: { secret: tierline, key: admin-token }
  database: postgresql
  databaseUrl: { secret: tierline-db, key: uri }
  replicas: { projector: 1, worker: 3 }
  redis:
    url: { secret: tierline-redis, key: url }
    sentinels: [redis-0.data, 'redis-1.data:26379']
    sentinelPassword: { secret: tierline-redis, key: sentinel-password }
  oidc:
    issuer: https://sso.example.com/realms/staff
    clientId: tierline
    clientSecret: { secret: tierline, key: oidc-secret }
    groups: { netops: [admin], shop-team: [prod/shop] }
  git:
    credentials: { secret: tierline-git, key: credentials }
    sshKey: { secret: tierline-git, key: ssh-privatekey }
    knownHosts: { secret: tierline-git, key: known_hosts }
  env:
    TIERLINE_TRUSTED_PROXIES: 10.128.0.0/14
    TIERLINE_WEBHOOK_SECRET: { secret: tierline, key: webhook-secret }
agent:
  enabled: true
  token: { secret: tierline-agent, key: token }
monitoring:
  enabled: true
  token: { secret: tierline, key: metrics-token }
networkPolicy:
  database:
    - to:
        [
          {
            namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: data } },
            podSelector: { matchLabels: { app: postgres } },
          },
        ]
      ports: [{ port: 5432 }]
  redis:
    - to:
        [
          {
            namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: data } },
            podSelector: { matchLabels: { app: redis } },
          },
        ]
      ports: [{ port: 6379 }, { port: 26379 }]
pod:
  annotations: { example.com/team: platform }
  nodeSelector: { node-role.kubernetes.io/infra: '' }
  tolerations: [{ key: node-role.kubernetes.io/infra, operator: Exists }]
