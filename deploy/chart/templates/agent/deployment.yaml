{{- if .Values.agent.enabled }}
{{- $agent := .Values.agent }}
{{- $name := include "tierline.name" . }}
{{- $selector := include "tierline.selector" (list . "agent") }}
{{- $server := $agent.server | default (printf "http://%s.%s.svc:8080" $name .Release.Namespace) }}
{{- $env := dict "HOME" "/" "TIERLINE_SERVER" $server "TIERLINE_TOKEN" $agent.token "NODE_EXTRA_CA_CERTS" (include "tierline.caFile" .) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tierline.metadata" (list . "agent" "agent") | nindent 2 }}
spec:
  # Two agents would keep making each other send the whole cluster again.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
      annotations: {{ toJson .Values.pod.annotations }}
    spec:
      {{- include "tierline.pod" . | nindent 6 }}
      serviceAccountName: {{ $name }}-agent
      containers:
        # It has no port to probe. It exits on what a retry cannot mend, and the server notices its silence.
        - name: agent
          {{- include "tierline.container" . | nindent 10 }}
          args: {{ prepend $agent.args "agent" | toJson }}
          env: {{- include "tierline.env" (mergeOverwrite $env $agent.env) | trim | nindent 12 }}
          resources: {{ toJson $agent.resources }}
      {{- if .Values.ca }}
          volumeMounts: {{- include "tierline.caMount" . | nindent 12 }}
      volumes: {{- include "tierline.caVolume" . | nindent 8 }}
      {{- end }}
{{- end }}
