{{- if .Values.server.enabled }}
{{- $server := .Values.server }}
{{- $name := include "tierline.name" . }}
{{- $api := include "tierline.apiComponent" . }}
apiVersion: v1
kind: Service
metadata: {{- include "tierline.metadata" (list . $api "") | nindent 2 }}
spec:
  selector: {{- include "tierline.selector" (list . $api) | nindent 4 }}
  ports: [{ name: http, port: 8080, targetPort: http }]
{{- if eq $server.expose "route" }}
---
apiVersion: route.openshift.io/v1
kind: Route
metadata: {{- include "tierline.metadata" (list . $api "") | nindent 2 }}
  {{- /* The router's own 30 s would cut off an import or a backup. */}}
  annotations: {{ mergeOverwrite (dict "haproxy.router.openshift.io/timeout" "5m") $server.annotations | toJson }}
spec:
  host: {{ quote $server.host }}
  to: { kind: Service, name: {{ $name }} }
  port: { targetPort: http }
  tls: { termination: edge, insecureEdgeTerminationPolicy: Redirect }
{{- else if eq $server.expose "ingress" }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "tierline.metadata" (list . $api "") | nindent 2 }}
  annotations: {{ toJson $server.annotations }}
spec:
  {{- with $server.ingressClass }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $server.host }}]
      {{- with $server.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $server.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}, port: { name: http } } }
{{- end }}
{{- end }}
