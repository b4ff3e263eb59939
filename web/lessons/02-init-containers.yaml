name: init-containers
title: Init containers
question: >-
  `migrate` runs for a few seconds, then `app` and `logs` run for weeks. How much CPU does the pod request?
choices:
  - ["400m", "400m"]
  - ["1", "1 CPU"]
  - ["1400m", "1400m"]
answer: "{/workloads/0/requests/cpu = 1}"
explanation: >-
  The pod requests its busiest moment, and holds that for life: {/workloads/0/requests/cpu = 1} CPU, for
  `migrate`. Each resource has its own peak, so memory is the {/workloads/0/requests/memory = 384Mi} of the app
  containers.
change:
  task: >-
    Lower the request of `migrate` to 200m.
  from: 'cpu: "1"'
  to: "cpu: 200m"
  outcome: >-
    The app containers are now the peak, at {/workloads/0/requests/cpu = 400m}.
open: { view: breakdown }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    initContainers:
      - name: migrate
        image: migrate
        resources:
          requests: { cpu: "1", memory: 64Mi }
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 300m, memory: 256Mi }
      - name: logs
        image: logs
        resources:
          requests: { cpu: 100m, memory: 128Mi }
