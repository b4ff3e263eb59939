name: first-request
title: What a pod requests
question: >-
  A pod is a group of containers that run together on one machine, called a node. Each container requests the CPU
  that it needs. How much CPU does this pod request?
choices:
  - ["1", "1 CPU"]
  - ["2", "2 CPUs"]
  - ["3", "3 CPUs"]
answer: "{/workloads/0/requests/cpu = 3}"
explanation: >-
  The containers run at the same time, so their requests add up to {/workloads/0/requests/cpu = 3} CPUs. Kubernetes
  puts the pod on a node that has that much left, and reserves it there.
change:
  task: >-
    Change a request so that the pod requests 2 CPUs in total.
  goal: "{/workloads/0/requests/cpu = 2}"
  from: "cpu: 2"
  to: "cpu: 1"
  outcome: >-
    The pod now requests {/workloads/0/requests/cpu = 2} CPUs, so it fits on a smaller node.
open: { view: breakdown }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests:
            cpu: 2
      - name: worker
        image: worker
        resources:
          requests:
            cpu: 1
