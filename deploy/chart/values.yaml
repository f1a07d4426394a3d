# No value holds a secret. One that is shown as { secret, key } names a key of a Secret in the release's namespace.

# openshift or kubernetes. It chooses the NetworkPolicies' usual peers, and whether the cluster picks the volumes' group.
platform: openshift

image:
  # Required: where you pushed the image that the project's Dockerfile builds.
  # repository: registry.example.com/tierline
  # The chart's appVersion, unless one of these is given.
  # tag: 0.2.0
  # digest: sha256:...
  pullPolicy: IfNotPresent
  pullSecrets: []

# Further roots in PEM, for PostgreSQL, Redis, Git, the forge, sign-in, webhooks and the agent's reports.
# ca: { configMap: trusted-ca, key: ca-bundle.crt }

server:
  enabled: true
  # Required: the token of the first user, of at least 16 characters.
  # adminToken: { secret: tierline, key: admin-token }

  # route, ingress or none. The first two need the host, which browsers reach over HTTPS.
  expose: route
  # host: tierline.apps.example.com
  # Of the Route or Ingress. Let it pass large uploads and long answers.
  annotations: {}
  # ingressClass: nginx
  # The Ingress's certificate. A Route has the router's own.
  # tlsSecret: tierline-tls

  # embedded: one pod, with a volume. postgresql: pods for each role, with no volume.
  database: embedded
  # databaseUrl: { secret: tierline-db, key: uri }
  # With postgresql. There are two of each, unless it says otherwise.
  # replicas: { api: 2, projector: 2, worker: 2 }
  # With embedded. It must be a block volume, and it outlasts the release.
  volume:
    size: 10Gi
    accessMode: ReadWriteOnce
    # storageClass: fast
    # existingClaim: tierline-data

  # Without Redis, jobs are queued in the database. With Sentinel, the URL's host is the master's name.
  # redis:
  #   url: { secret: tierline-redis, key: url }
  #   sentinels: [sentinel-0.redis:26379, sentinel-1.redis:26379, sentinel-2.redis:26379]
  #   sentinelPassword: { secret: tierline-redis, key: sentinel-password }

  # oidc:
  #   issuer: https://sso.example.com/realms/staff
  #   clientId: tierline
  #   clientSecret: { secret: tierline, key: oidc-secret }
  #   groups: { netops: [admin], shop-team: [prod/shop] }

  # Mounted as files for the workers, so that a new value needs no restart.
  # git:
  #   credentials: { secret: tierline-git, key: credentials }
  #   sshKey: { secret: tierline-git, key: ssh-privatekey }
  #   knownHosts: { secret: tierline-git, key: known_hosts }

  # Any other variable of docs/configuration.md, as text or as { secret, key }.
  env: {}
  #   TIERLINE_TRUSTED_PROXIES: 10.128.0.0/14
  #   TIERLINE_WEBHOOK_SECRET: { secret: tierline, key: webhook-secret }

  # Replaces the servers with one idle pod, in which to run restore, rebuild or token recover.
  maintenance: false

  # The limit has room for the cache of models and one analysis that uses its whole heap. If you lower it, lower
  # TIERLINE_MODEL_CACHE_MB and TIERLINE_ANALYSIS_HEAP_MB too, so that a costly change is stopped and not the pod.
  resources:
    requests: { cpu: 250m, memory: 1Gi }
    limits: { memory: 5Gi }
  # What differs from that for api, projector or worker.
  resourcesOf:
    projector:
      requests: { cpu: 100m, memory: 512Mi }

agent:
  enabled: false
  # Required: from `tierline token create --role agent`.
  # token: { secret: tierline-agent, key: token }
  # Required, unless this release has the server too.
  # server: https://tierline.example.com
  # Options of `tierline agent`.
  args: []
  env: {}
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    limits: { memory: 1Gi }

# A ServiceMonitor and a PrometheusRule. They need the Prometheus Operator.
monitoring:
  enabled: false
  # Required: of at least 16 characters. Without it no metric names a cluster.
  # token: { secret: tierline, key: metrics-token }
  # By which your Prometheus selects the two.
  labels: {}
  # The names of alerts to leave out.
  without: []

# Every pod is closed in both directions, but for these. A list that you give replaces the one here.
networkPolicy:
  enabled: true

  # Peers that may call. On OpenShift the first two are its own, and elsewhere they are required if they are used.
  # router: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: ingress-nginx } } }]
  # prometheus: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
  # Pods that call the Service itself, such as pipelines.
  clients: []

  # Egress rules. DNS is the platform's usual one. The next two are required if they are used.
  # dns: [{ to: [{ ipBlock: { cidr: 169.254.20.10/32 } }], ports: [{ port: 53, protocol: UDP }, { port: 53 }] }]
  # database: [{ to: [{ podSelector: { matchLabels: { cnpg.io/cluster: tierline-db } } }], ports: [{ port: 5432 }] }]
  # redis: [{ to: [{ podSelector: { matchLabels: { app: redis } } }], ports: [{ port: 6379 }, { port: 26379 }] }]
  # From the API to the identity provider. Name a private one, or a proxy, here.
  signIn:
    - to: &public
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{ port: 443 }]
  # From the workers to Git, the forge and webhooks. Name private ones, or a proxy, here.
  outbound:
    - to: *public
      ports: [{ port: 443 }, { port: 22 }]
  # From the agent to the API server, a Tierline server elsewhere, and Loki. Narrow it to their addresses.
  agent:
    - to: [{ ipBlock: { cidr: 0.0.0.0/0 } }, { ipBlock: { cidr: '::/0' } }]
      ports: [{ port: 443 }, { port: 6443 }]

# For every pod.
pod:
  annotations: {}
  nodeSelector: {}
  tolerations: []
  # priorityClassName: platform
  # runAsUser, runAsGroup and fsGroup. OpenShift picks them itself.
  ids: {}
