{{- if .Values.server.enabled }}
{{- $server := .Values.server }}
{{- $embedded := eq $server.database "embedded" }}
{{- $fileVariables := dict "credentials" "TIERLINE_GIT_CREDENTIALS_FILE" "sshKey" "TIERLINE_GIT_SSH_KEY_FILE" "knownHosts" "TIERLINE_GIT_KNOWN_HOSTS_FILE" }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "tierline.metadata" (list . "" "") | nindent 2 }}
# The server never calls the cluster's API.
automountServiceAccountToken: false
{{- range $component, $process := include "tierline.processes" . | fromYaml }}
{{- $selector := include "tierline.selector" (list $ $component) }}
{{- $git := has "worker" $process.roles | ternary $server.git dict }}
{{- $env := mergeOverwrite (include "tierline.serverEnv" $ | fromYaml) $server.env }}
{{- range $file, $_ := $git }}
{{- $_ := set $env (get $fileVariables $file) (printf "/etc/tierline/git/%s" $file) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tierline.metadata" (list $ $component $component) | nindent 2 }}
spec:
  replicas: {{ $process.replicas }}
  {{- if $embedded }}
  # The data folder serves one process.
  strategy: { type: Recreate }
  {{- else }}
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  {{- end }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
      annotations: {{ toJson $.Values.pod.annotations }}
    spec:
      {{- include "tierline.pod" $ | nindent 6 }}
      serviceAccountName: {{ include "tierline.name" $ }}
      automountServiceAccountToken: false
      # The pause before it stops, and the 30 s that it may need after that.
      terminationGracePeriodSeconds: 40
      {{- if gt (int $process.replicas) 1 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      {{- end }}
      containers:
        - name: {{ $component }}
          {{- include "tierline.container" $ | nindent 10 }}
          {{- if $process.roles }}
          args: [serve, --role, {{ join "," $process.roles | quote }}]
          ports: [{ name: http, containerPort: 8080 }]
          # It listens once its migrations are applied.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 6 }
          # It waits 5 s for the database and the queue before it answers.
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 10, timeoutSeconds: 8, failureThreshold: 2 }
          {{- else }}
          command: [tini, --, sleep, infinity]
          {{- end }}
          {{- if eq $component "api" }}
          # Routers go on sending requests for a moment after a pod is told to stop.
          lifecycle: { preStop: { exec: { command: [sleep, '5'] } } }
          {{- end }}
          env: {{- include "tierline.env" $env | trim | nindent 12 }}
          resources: {{ mergeOverwrite (deepCopy $server.resources) (dig "resourcesOf" $component dict $server) | toJson }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            {{- if $git }}
            - { name: git, mountPath: /etc/tierline/git, readOnly: true }
            {{- end }}
            {{- include "tierline.caMount" $ | nindent 12 }}
      volumes:
        - name: data
          {{- if $embedded }}
          persistentVolumeClaim:
            claimName: {{ $server.volume.existingClaim | default (printf "%s-data" (include "tierline.name" $)) | quote }}
          {{- else }}
          # Only copies of Git repositories, which are fetched again.
          emptyDir: {}
          {{- end }}
        - { name: tmp, emptyDir: {} }
        {{- with $git }}
        - name: git
          projected:
            # 0440. The files are root's, and ssh minds a key's mode only if the key is its own user's.
            defaultMode: 288
            sources:
              {{- range $file, $from := . }}
              - secret: { name: {{ quote $from.secret }}, items: [{ key: {{ quote $from.key }}, path: {{ $file }} }] }
              {{- end }}
        {{- end }}
        {{- include "tierline.caVolume" $ | nindent 8 }}
{{- /* For a single pod, a budget would either protect nothing or stop every drain of its node. */}}
{{- if gt (int $process.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "tierline.metadata" (list $ $component $component) | nindent 2 }}
spec:
  maxUnavailable: 1
  # While the database is down no pod is ready, and that must not hold up the drain of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
