name: overhead
title: Pod overhead
question: >-
  These pods run in a sandbox, and its RuntimeClass declares an overhead. The node has 2 CPUs. How many of the 4
  replicas fit?
choices:
  - ["2", "2"]
  - ["3", "3"]
  - ["4", "4"]
answer: "{/workloads/0/placement/placed = 2}"
explanation: >-
  Kubernetes adds the overhead to every pod's request. Each pod then requests {/workloads/0/requests/cpu = 750m}, so
  only {/workloads/0/placement/placed = 2} fit.
change:
  task: >-
    Make all 4 replicas fit. You could lower the request, or stop using the sandbox.
  goal: "{/workloads/0/placement/placed = 4} {/workloads/0/placement/pending = 0}"
  from: "      runtimeClassName: sandbox\n"
  to: ""
  outcome: >-
    Each pod requests {/workloads/0/requests/cpu = 500m}, and all {/workloads/0/placement/placed = 4} fit.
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
