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
  That policy makes `proxy` a sidecar: it keeps running beside every container that starts after it. The busiest
  phase is `proxy` plus `migrate`, so the pod requests {/workloads/0/requests/cpu = 700m}.
change:
  task: >-
    Make `proxy` an ordinary init container, so that the pod requests 500m.
  goal: "{/workloads/0/requests/cpu = 500m}"
  from: "      restartPolicy: Always\n"
  to: ""
  outcome: >-
    The pod now requests {/workloads/0/requests/cpu = 500m}. An ordinary init container ends before the next one
    starts, so their requests are not added.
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
