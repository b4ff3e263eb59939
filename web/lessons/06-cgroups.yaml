name: cgroups
title: What the kernel is told
question: >-
  `app` has a CPU limit of 500m, and `logs` has none. What does `cpu.max` hold in the pod's own cgroup?
choices:
  - ["50000 100000", "50 ms in every 100"]
  - ["60000 100000", "60 ms in every 100"]
  - ["max 100000", "No cap"]
answer: "{/workloads/0/cgroup/files/cpu.max = max 100000}"
explanation: >-
  It holds `{/workloads/0/cgroup/files/cpu.max = max 100000}`, because a pod is capped only when all its
  containers are. `app` has a cgroup of its own, with
  `{/workloads/0/containers/0/cgroup/files/cpu.max = 50000 100000}`: microseconds of CPU, and the period that
  they are for.
change:
  task: >-
    Limit `logs` to 200m.
  from: "requests: { cpu: 100m }"
  to: "requests: { cpu: 100m }\n        limits: { cpu: 200m }"
  outcome: >-
    The pod gets the sum, `{/workloads/0/cgroup/files/cpu.max = 70000 100000}`.
open: { view: cgroups }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 250m }
          limits: { cpu: 500m }
      - name: logs
        image: logs
        resources:
          requests: { cpu: 100m }
