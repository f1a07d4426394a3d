{{/* The variables that all of the server's pods have, as "tierline.env" takes them. */}}
{{- define "tierline.serverEnv" -}}
{{- $server := .Values.server -}}
HOME: /tmp
TIERLINE_HOST: 0.0.0.0
TIERLINE_PORT: '8080'
TIERLINE_DATA: /data
TIERLINE_ADMIN_TOKEN: {{ toJson $server.adminToken }}
DATABASE_URL: {{ toJson $server.databaseUrl }}
NODE_EXTRA_CA_CERTS: {{ include "tierline.caFile" . }}
GIT_SSL_CAINFO: {{ include "tierline.caFile" . }}
{{- with $server.host }}
TIERLINE_PUBLIC_URL: https://{{ . }}
{{- end }}
{{- if .Values.monitoring.enabled }}
TIERLINE_METRICS_TOKEN: {{ toJson .Values.monitoring.token }}
{{- end }}
{{- with $server.redis }}
REDIS_URL: {{ toJson .url }}
TIERLINE_REDIS_SENTINELS: {{ join "," .sentinels | quote }}
TIERLINE_REDIS_SENTINEL_PASSWORD: {{ toJson .sentinelPassword }}
{{- end }}
{{- with $server.oidc }}
TIERLINE_OIDC_ISSUER: {{ quote .issuer }}
TIERLINE_OIDC_CLIENT_ID: {{ quote .clientId }}
TIERLINE_OIDC_CLIENT_SECRET: {{ toJson .clientSecret }}
TIERLINE_OIDC_GROUPS: {{ toJson .groups | quote }}
{{- end }}
{{- end }}
