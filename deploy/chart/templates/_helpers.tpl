{{/* Short enough for the longest suffix, "-maintenance". */}}
{{- define "tierline.name" -}}
{{ ternary .Release.Name (printf "%s-tierline" .Release.Name) (contains "tierline" .Release.Name) | trunc 50 | trimSuffix "-" }}
{{- end }}

{{/* Takes the root and a component. Without a component, it selects all of the server's pods. */}}
{{- define "tierline.selector" -}}
{{- $component := index . 1 -}}
app.kubernetes.io/name: {{ eq $component "agent" | ternary "tierline-agent" "tierline" }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with $component }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{/* Takes the root, a component, and what follows the release in the object's name. */}}
{{- define "tierline.metadata" -}}
{{- $root := first . -}}
name: {{ list (include "tierline.name" $root) (index . 2) | compact | join "-" }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "tierline.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}

{{/* The server's Deployments, each with its replicas and the roles that it runs. */}}
{{- define "tierline.processes" -}}
{{- if .Values.server.maintenance }}
maintenance: { replicas: 1, roles: [] }
{{- else if eq .Values.server.database "embedded" }}
server: { replicas: 1, roles: [api, projector, worker] }
{{- else }}
{{- range list "api" "projector" "worker" }}
{{ . }}: { replicas: {{ dig "replicas" . 2 $.Values.server }}, roles: [{{ . }}] }
{{- end }}
{{- end }}
{{- end }}

{{- define "tierline.apiComponent" -}}
{{ eq .Values.server.database "embedded" | ternary "server" "api" }}
{{- end }}

{{/* What the restricted profile asks of a pod, and where it runs. */}}
{{- define "tierline.pod" -}}
{{- $security := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- /* Without a group the volumes would be root's alone. OpenShift refuses any but the one that it picks. */}}
{{- if ne .Values.platform "openshift" }}{{ $_ := set $security "fsGroup" 1000 }}{{ end -}}
enableServiceLinks: false
securityContext: {{- mergeOverwrite $security .Values.pod.ids | toYaml | nindent 2 }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick .Values.pod "nodeSelector" "tolerations" "priorityClassName" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "tierline.container" -}}
{{- with .Values.image -}}
image: {{ printf "%s%s" .repository (ternary (printf "@%v" .digest) (printf ":%v" (.tag | default $.Chart.AppVersion)) (hasKey . "digest")) | quote }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* Takes a map from each variable to its text or to { secret, key }. Empty ones are left out. */}}
{{- define "tierline.env" -}}
{{- range $name, $value := . }}
{{- if kindIs "map" $value }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: { name: {{ quote $value.secret }}, key: {{ quote $value.key }} }
{{- else if $value }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "tierline.caFile" -}}
{{ if .Values.ca }}/etc/tierline/ca/ca.crt{{ end }}
{{- end }}

{{- define "tierline.caMount" -}}
{{- if .Values.ca -}}
- { name: ca, mountPath: /etc/tierline/ca, readOnly: true }
{{- end }}
{{- end }}

{{- define "tierline.caVolume" -}}
{{- with .Values.ca -}}
- name: ca
  configMap:
    name: {{ quote .configMap }}
    items: [{ key: {{ quote .key }}, path: ca.crt }]
{{- end }}
{{- end }}

{{/* The egress rules for DNS. A policy sees the pods' port, which on OpenShift is not the Service's. */}}
{{- define "tierline.dns" -}}
{{- if .Values.networkPolicy.dns }}
{{- toYaml .Values.networkPolicy.dns }}
{{- else if eq .Values.platform "openshift" -}}
- to:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: openshift-dns } }
      podSelector: { matchLabels: { dns.operator.openshift.io/daemonset-dns: default } }
  ports: [{ protocol: UDP, port: 5353 }, { protocol: TCP, port: 5353 }]
{{- else -}}
- to:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
      podSelector: { matchLabels: { k8s-app: kube-dns } }
  ports: [{ protocol: UDP, port: 53 }, { protocol: TCP, port: 53 }]
{{- end }}
{{- end }}
