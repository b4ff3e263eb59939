name: overhead
title: Pod overhead
question: >-
  The pod runs in a sandbox whose RuntimeClass declares an overhead. How many of its 4 replicas fit the node's 2
  CPUs?
choices:
  - ["2", "2"]
  - ["3", "3"]
  - ["4", "4"]
answer: "{/workloads/0/placement/placed = 2}"
explanation: >-
  Overhead is added to the request of every pod, so each takes {/workloads/0/requests/cpu = 750m} and only
  {/workloads/0/placement/placed = 2} fit.
change:
  task: >-
    Leave the sandbox.
  from: "      runtimeClassName: sandbox\n"
  to: ""
  outcome: >-
    Each pod takes {/workloads/0/requests/cpu = 500m}, and all {/workloads/0/placement/placed = 4} fit exactly.
open: { view: breakdown }
manifest: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 4
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        runtimeClassName: sandbox
        containers:
          - name: app
            image: app
            resources:
              requests: { cpu: 500m, memory: 256Mi }
  ---
  apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: { name: sandbox }
  handler: kata
  overhead:
    podFixed: { cpu: 250m, memory: 128Mi }
  ---
  apiVersion: v1
  kind: Node
  metadata: { name: node-a }
  status:
    allocatable: { cpu: "2", memory: 8Gi, pods: "110" }
