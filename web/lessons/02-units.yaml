name: units
title: Units of CPU and memory
question: >-
  The suffix `m` means a thousandth, so `cpu: 500m` is half a CPU. How much memory does `memory: 500m` request?
choices:
  - ["500m", "Half a byte"]
  - ["500M", "500 megabytes"]
  - ["500Mi", "500 mebibytes"]
answer: "{/workloads/0/requests/memory = 500m}"
explanation: >-
  `m` means a thousandth for memory too, so `{/workloads/0/requests/memory = 500m}` is half a byte. Kubernetes
  accepts this typo. For memory, write `Mi` (1,048,576 bytes) or `M` (1,000,000 bytes). `Gi` is 1,024 times `Mi`.
change:
  task: >-
    Fix the unit so that the pod requests 500 mebibytes of memory.
  goal: "{/workloads/0/requests/memory = 500Mi}"
  from: "memory: 500m"
  to: "memory: 500Mi"
  outcome: >-
    The pod now requests `{/workloads/0/requests/memory = 500Mi}`, which is about 5% more than `500M`.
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
            cpu: 500m
            memory: 500m
