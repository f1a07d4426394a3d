{{- $volume := .Values.server.volume }}
{{- if and .Values.server.enabled (eq .Values.server.database "embedded") (not $volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "tierline.metadata" (list . "" "data") | nindent 2 }}
  # It holds the only copy of the event log.
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  accessModes: [{{ $volume.accessMode }}]
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ $volume.size }}
{{- end }}
