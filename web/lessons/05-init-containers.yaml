name: init-containers
title: Init containers
question: >-
  The init container `migrate` runs first, for a few seconds. Then `app` and `logs` run for weeks. How much CPU does
  the pod request?
choices:
  - ["400m", "400m"]
  - ["1", "1 CPU"]
  - ["1400m", "1400m"]
answer: "{/workloads/0/requests/cpu = 1}"
explanation: >-
  A pod requests enough for its busiest phase, and keeps that for its whole life. For CPU, that is `migrate`, with
  {/workloads/0/requests/cpu = 1} CPU. Memory is worked out separately: `app` and `logs` together need the most,
  {/workloads/0/requests/memory = 384Mi}.
change:
  task: >-
    Change `migrate` so that the pod requests only 400m of CPU.
  goal: "{/workloads/0/requests/cpu = 400m}"
  from: 'cpu: "1"'
  to: "cpu: 200m"
  outcome: >-
    The busiest phase is now the one in which the app runs, so the pod requests {/workloads/0/requests/cpu = 400m}.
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
