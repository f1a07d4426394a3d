# OWN stands for the labels of this release's pods. Every process reports the gauges that it reads from the database, so
# they are taken with max.
- alert: TierlineProjectorHalted
  expr: max by (namespace) (tierline_projector_halted{OWN}) == 1
  for: 1m
  labels: { severity: critical }
  annotations:
    summary: Tierline's projector cannot apply an event, so no change moves.
    description: Its log names the event and the cause.
- alert: TierlineProjectorBehind
  expr: max by (namespace) (tierline_projector_lag_seconds{OWN}) > 30
  for: 5m
  labels: { severity: critical }
  annotations:
    summary: Tierline's read tables are more than 30 s behind, so its API is not ready.
    description: Check the projector's pods, and the load on the database.
- alert: TierlineCannotReadDatabase
  expr: max by (namespace, pod) (up{OWN} == 1) unless max by (namespace, pod) (tierline_log_position{OWN})
  for: 5m
  labels: { severity: critical }
  annotations:
    summary: '{{ $labels.pod }} cannot read its database.'
    description: Its /readyz says why.
- alert: TierlineNoWorkers
  expr: max by (namespace) (tierline_workers{OWN}) == 0
  for: 5m
  labels: { severity: critical }
  annotations:
    summary: No worker of Tierline takes jobs, so no change is evaluated, merged or exported.
    description: A worker's /readyz says whether it reaches the queue.
# Prometheus has a label `job` of its own, and renames the metric's.
- alert: TierlineJobsFailing
  expr: max by (namespace, exported_job) (max_over_time(tierline_queue_jobs{OWN,state="retrying"}[5m])) > 0
  for: 20m
  labels: { severity: warning }
  annotations:
    summary: Tierline's {{ $labels.exported_job }} jobs keep failing.
    description: The workers' logs have the cause.
- alert: TierlineRequestsFailing
  expr: >-
    sum by (namespace) (rate(tierline_http_request_seconds_count{OWN,status=~"5.."}[5m]))
    / sum by (namespace) (rate(tierline_http_request_seconds_count{OWN}[5m])) > 0.05
  for: 10m
  labels: { severity: warning }
  annotations:
    summary: More than one in twenty requests to Tierline fail.
    description: The API's logs have the cause.
- alert: TierlineExportFailing
  expr: max by (namespace, cluster) (tierline_export_failing{OWN}) == 1
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: Merged changes for {{ $labels.cluster }} do not reach Git.
    description: Run `tierline cluster git {{ $labels.cluster }}` for the cause.
- alert: TierlineExportEditedByHand
  expr: max by (namespace, cluster) (tierline_export_hand_edits{OWN}) > 0
  for: 5m
  labels: { severity: warning }
  annotations:
    summary: The export of {{ $labels.cluster }} was edited in Git, without review.
    description: Run `tierline cluster git {{ $labels.cluster }}` for the files.
- alert: TierlineAgentSilent
  expr: max by (namespace, cluster) (tierline_agent_stale{OWN}) == 1
  for: 10m
  labels: { severity: warning }
  annotations:
    summary: The agent of {{ $labels.cluster }} does not report, so drift goes unseen.
    description: Read the agent's log.
- alert: TierlinePoliciesDrifted
  expr: max by (namespace, cluster) (tierline_drifted_policies{OWN}) > 0
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: The live policies of {{ $labels.cluster }} are not those that were merged.
    description: Run `tierline drift --cluster {{ $labels.cluster }}`.
- alert: TierlineGuaranteeBroken
  expr: max by (namespace, cluster) (tierline_guarantee_breaches{OWN,status="broken"}) > 0
  for: 1m
  labels: { severity: critical }
  annotations:
    summary: A guarantee is broken in {{ $labels.cluster }}.
    description: Run `tierline guarantee list --cluster {{ $labels.cluster }} --live`.
- alert: TierlineRevisionFlagged
  expr: max by (namespace, cluster) (delta(tierline_flagged_revisions{OWN}[1h])) > 0
  labels: { severity: info }
  annotations:
    summary: Something that nobody reviewed has changed the connections in {{ $labels.cluster }}.
    description: See the flagged revisions in the cluster's history.
