{{- if and .Values.agent.enabled .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "tierline.metadata" (list . "agent" "agent") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tierline.selector" (list . "agent") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- include "tierline.dns" . | nindent 4 }}
    {{- toYaml .Values.networkPolicy.agent | nindent 4 }}
    {{- if not (or .Values.agent.server .Values.server.maintenance) }}
    - to:
        - podSelector:
            matchLabels: {{- include "tierline.selector" (list . (include "tierline.apiComponent" .)) | nindent 14 }}
      ports: [{ protocol: TCP, port: 8080 }]
    {{- end }}
{{- end }}
