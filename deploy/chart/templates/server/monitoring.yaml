{{- if .Values.monitoring.enabled }}
{{- $monitoring := .Values.monitoring }}
{{- $own := printf "namespace=%q,service=\"%s-metrics\"" .Release.Namespace (include "tierline.name" .) }}
apiVersion: v1
kind: Service
metadata: {{- include "tierline.metadata" (list . "metrics" "metrics") | nindent 2 }}
spec:
  clusterIP: None
  # A pod whose projector has halted is not ready, and must still be scraped to say so.
  publishNotReadyAddresses: true
  selector: {{- include "tierline.selector" (list . "") | nindent 4 }}
  ports: [{ name: http, port: 8080, targetPort: http }]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "tierline.metadata" (list . "metrics" "") | nindent 2 }}
    {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "tierline.selector" (list . "metrics") | nindent 6 }}
  endpoints:
    - port: http
      interval: 30s
      authorization:
        credentials: { name: {{ quote $monitoring.token.secret }}, key: {{ quote $monitoring.token.key }} }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "tierline.metadata" (list . "metrics" "") | nindent 2 }}
    {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: tierline
      rules:
        {{- range $component, $process := include "tierline.processes" . | fromYaml }}
        {{- if and $process.roles (not (has "TierlineDown" $monitoring.without)) }}
        - alert: TierlineDown
          expr: absent(up{ {{- $own }},container="{{ $component }}"} == 1)
          for: 5m
          labels: { severity: critical, namespace: {{ quote $.Release.Namespace }}, container: {{ $component }} }
          annotations:
            summary: No {{ $component }} pod of Tierline answers.
            description: Read its log. A setting that is not valid stops it at start.
        {{- end }}
        {{- end }}
        {{- range .Files.Get "files/alerts.yaml" | replace "OWN" $own | fromYamlArray }}
        {{- if not (has .alert $monitoring.without) }}
        - {{ toYaml . | indent 10 | trim }}
        {{- end }}
        {{- end }}
{{- end }}
