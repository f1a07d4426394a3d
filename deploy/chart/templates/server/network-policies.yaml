{{- if and .Values.server.enabled .Values.networkPolicy.enabled }}
{{- $server := .Values.server }}
{{- $given := .Values.networkPolicy }}
{{- /* By namespace alone, since a router may be on the host network. */}}
{{- $router := $given.router | default (fromYamlArray "[namespaceSelector: { matchLabels: { policy-group.network.openshift.io/ingress: '' } }]") }}
{{- $prometheus := $given.prometheus | default (fromYamlArray "[namespaceSelector: { matchLabels: { network.openshift.io/policy-group: monitoring } }]") }}
{{- $agent := dict "podSelector" (dict "matchLabels" (include "tierline.selector" (list . "agent") | fromYaml)) }}
{{- range $component, $process := include "tierline.processes" . | fromYaml }}

{{- $callers := list }}
{{- if has "api" $process.roles }}
{{- if ne $server.expose "none" }}{{ $callers = concat $callers $router }}{{ end }}
{{- if and $.Values.agent.enabled (not $.Values.agent.server) }}{{ $callers = append $callers $agent }}{{ end }}
{{- $callers = concat $callers $given.clients }}
{{- end }}
{{- if and $.Values.monitoring.enabled $process.roles }}{{ $callers = concat $callers $prometheus }}{{ end }}

{{- $egress := include "tierline.dns" $ | fromYamlArray }}
{{- if $server.databaseUrl }}{{ $egress = concat $egress $given.database }}{{ end }}
{{- if and $server.redis (without $process.roles "api") }}{{ $egress = concat $egress $given.redis }}{{ end }}
{{- if and $server.oidc (has "api" $process.roles) }}{{ $egress = concat $egress $given.signIn }}{{ end }}
{{- if has "worker" $process.roles }}{{ $egress = concat $egress $given.outbound }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "tierline.metadata" (list $ $component $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tierline.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with $callers }}
  ingress:
    - from: {{- toYaml . | nindent 8 }}
      ports: [{ protocol: TCP, port: 8080 }]
  {{- end }}
  egress: {{- toYaml $egress | nindent 4 }}
{{- end }}
{{- end }}
