name: sidecars
title: Sidecars
question: >-
  `proxy` is an init container with `restartPolicy: Always`. How much CPU does the pod request?
choices:
  - ["500m", "500m"]
  - ["600m", "600m"]
  - ["700m", "700m"]
  - ["1100m", "1100m"]
answer: "{/workloads/0/requests/cpu = 700m}"
explanation: >-
  That policy makes it a sidecar, which keeps running beside everything that starts after it. The peak is
  `proxy` with `migrate`: {/workloads/0/requests/cpu = 700m}.
change:
  task: >-
    Remove the `restartPolicy`.
  from: "      restartPolicy: Always\n"
  to: ""
  outcome: >-
    `proxy` now ends before `migrate` starts, and the peak is {/workloads/0/requests/cpu = 500m}.
open: { view: breakdown }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    initContainers:
      - name: proxy
        image: proxy
        restartPolicy: Always
        resources:
          requests: { cpu: 200m }
      - name: migrate
        image: migrate
        resources:
          requests: { cpu: 500m }
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 400m }
