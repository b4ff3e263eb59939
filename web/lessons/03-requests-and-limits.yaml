name: requests-and-limits
title: Requests and limits
question: >-
  A request is what a node reserves for a container. A limit is the most that the container may use. This container
  sets only limits. How much CPU is reserved for it?
choices:
  - ["0", "None"]
  - ["1", "Half of the limit"]
  - ["2", "The whole limit"]
answer: "{/workloads/0/requests/cpu = 2}"
explanation: >-
  When a request is missing, Kubernetes copies the limit. So the pod reserves {/workloads/0/requests/cpu = 2} CPUs
  on its node, even while it is idle.
change:
  task: >-
    Make the container request 250m of CPU, and keep its limit.
  goal: "{/workloads/0/requests/cpu = 250m} {/workloads/0/limits/cpu = 2}"
  from: "        limits:"
  to: "        requests: { cpu: 250m }\n        limits:"
  outcome: >-
    The pod now reserves only {/workloads/0/requests/cpu = 250m}. It can still use up to
    {/workloads/0/limits/cpu = 2} CPUs when the node has CPU to spare.
open: { view: breakdown }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers:
      - name: app
        image: app
        resources:
          limits: { cpu: "2", memory: 1Gi }
