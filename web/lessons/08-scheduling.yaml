name: scheduling
title: Why a pod is Pending
question: >-
  The node has 4 CPUs, and `kubectl top` shows its one pod using 20m. Is `web` scheduled?
choices:
  - ["1", "Yes"]
  - ["0", "No, it stays Pending"]
answer: "{/workloads/0/placement/placed = 0}"
explanation: >-
  The scheduler adds up requests and never looks at usage. `sleepy` has booked {/nodes/0/requests/cpu = 3600m},
  so the 500m of `web` do not fit.
change:
  task: >-
    Let `sleepy` request 3500m.
  from: "cpu: 3600m"
  to: "cpu: 3500m"
  outcome: >-
    {/nodes/0/requests/cpu = 3500m} and 500m fill the node exactly, and that fits: `web` goes to
    `{/workloads/0/fit/best/0 = node-a}`.
open: { view: fit, workload: 0 }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 500m }
  ---
  apiVersion: v1
  kind: Pod
  metadata: { name: sleepy }
  spec:
    nodeName: node-a
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 3600m }
  ---
  apiVersion: v1
  kind: Node
  metadata: { name: node-a }
  status:
    allocatable: { cpu: "4", memory: 16Gi, pods: "110" }
  ---
  NAME                    CPU(cores)   MEMORY(bytes)
  sleepy                  20m          40Mi
