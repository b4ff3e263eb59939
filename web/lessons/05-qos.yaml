name: qos
title: QoS classes
question: >-
  The requests of `postgres` equal its limits. Which QoS class does the pod get?
choices:
  - ["Guaranteed", "Guaranteed"]
  - ["Burstable", "Burstable"]
  - ["BestEffort", "BestEffort"]
answer: "{/workloads/0/qosClass = Burstable}"
explanation: >-
  It is {/workloads/0/qosClass = Burstable}. Guaranteed needs CPU and memory limits, equal to the requests, on
  every container, and `chown` has none.
change:
  task: >-
    Give `chown` limits.
  from: "      image: chown\n"
  to: "      image: chown\n      resources:\n        limits: { cpu: 100m, memory: 64Mi }\n"
  outcome: >-
    The pod is {/workloads/0/qosClass = Guaranteed}, and it costs nothing: the request is still
    {/workloads/0/requests/cpu = 2} CPUs.
open: { view: qos }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: db }
  spec:
    initContainers:
      - name: chown
        image: chown
    containers:
      - name: postgres
        image: postgres
        resources:
          requests: { cpu: "2", memory: 4Gi }
          limits: { cpu: "2", memory: 4Gi }
