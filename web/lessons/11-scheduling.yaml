name: scheduling
title: Why a pod is Pending
question: >-
  The node has 4 CPUs. `kubectl top` shows that its only pod, `sleepy`, uses 20m. Can `web` run there too?
choices:
  - ["1", "Yes"]
  - ["0", "No, it stays Pending"]
answer: "{/workloads/0/placement/placed = 0}"
explanation: >-
  The scheduler adds up requests, and never looks at actual usage. `sleepy` has reserved
  {/nodes/0/requests/cpu = 3600m}, so there is no room for the 500m that `web` requests.
change:
  task: >-
    Lower the request of `sleepy` until `web` fits.
  goal: "{/workloads/0/name = web} {/workloads/0/placement/placed = 1}"
  from: "cpu: 3600m"
  to: "cpu: 3500m"
  outcome: >-
    The node now has room for the {/workloads/0/requests/cpu = 500m} of `web`, so the scheduler puts it on
    `{/workloads/0/fit/best/0 = node-a}`. Requests may fill a node exactly.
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
  NAME     CPU(cores)   MEMORY(bytes)
  sleepy   20m          40Mi
