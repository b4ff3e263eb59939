name: qos
title: QoS classes
question: >-
  Kubernetes gives each pod a quality of service (QoS) class. The requests of `postgres` equal its limits. Which
  class does this pod get?
choices:
  - ["Guaranteed", "Guaranteed"]
  - ["Burstable", "Burstable"]
  - ["BestEffort", "BestEffort"]
answer: "{/workloads/0/qosClass = Burstable}"
explanation: >-
  The pod is {/workloads/0/qosClass = Burstable}. To be Guaranteed, every container needs CPU and memory limits that
  equal its requests. Init containers count too, and `chown` has no limits.
change:
  task: >-
    Change `chown` so that the pod is Guaranteed.
  goal: "{/workloads/0/qosClass = Guaranteed}"
  from: "      image: chown\n"
  to: "      image: chown\n      resources:\n        limits: { cpu: 100m, memory: 64Mi }\n"
  outcome: >-
    The pod is now {/workloads/0/qosClass = Guaranteed}, and requests {/workloads/0/requests/cpu = 2} CPUs. A small
    init container does not raise the request, because it ends before `postgres` starts.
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
