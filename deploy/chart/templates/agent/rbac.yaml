{{- if .Values.agent.enabled }}
{{- $account := printf "%s-agent" (include "tierline.name" .) }}
{{- /* With the namespace, since releases of one name may be in several. */}}
{{- $role := printf "%s:%s" .Release.Namespace $account }}
{{- /* The rules are written once, in the manifest for those who do without Helm. The file here is a link to it. */}}
{{- $rules := list }}
{{- range .Files.Get "files/agent.yaml" | splitList "\n---\n" }}
{{- $rules = (fromYaml .).rules | default $rules }}
{{- end }}
{{- if not $rules }}{{ fail "files/agent.yaml must be a link to deploy/agent.yaml, or a copy of it." }}{{ end }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "tierline.metadata" (list . "agent" "agent") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $role }}
  labels: {{- include "tierline.selector" (list . "agent") | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ quote $role }}
  labels: {{- include "tierline.selector" (list . "agent") | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $role }} }
subjects: [{ kind: ServiceAccount, name: {{ $account }}, namespace: {{ quote .Release.Namespace }} }]
{{- end }}
