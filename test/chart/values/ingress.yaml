# The server alone, on another Kubernetes.
platform: kubernetes
image: { repository: 'registry.example.com:5000/tierline', tag: '1.10' }
server:
  expose: ingress
  host: tierline.example.com
  ingressClass: nginx
  tlsSecret: tierline-tls
  adminToken: { secret: tierline, key: admin-token }
monitoring:
  enabled: true
  token: { secret: tierline, key: metrics-token }
  labels: { release: prometheus }
networkPolicy:
  router: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: ingress-nginx } } }]
  prometheus: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
pod:
  ids: { runAsUser: 1000680000, fsGroup: 1000680000 }
