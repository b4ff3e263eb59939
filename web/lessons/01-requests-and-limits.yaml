name: requests-and-limits
title: Requests and limits
question: >-
  This container gives limits and no requests. How much CPU does the scheduler set aside for it?
choices:
  - ["0", "None"]
  - ["1", "Half of the limit"]
  - ["2", "The whole limit"]
answer: "{/workloads/0/requests/cpu = 2}"
explanation: >-
  A missing request is copied from the limit, so the pod holds {/workloads/0/requests/cpu = 2} CPUs of its node
  even while idle. A request is what the scheduler books. A limit is where the kernel stops the container.
change:
  task: >-
    Request 250m.
  from: "        limits:"
  to: "        requests: { cpu: 250m }\n        limits:"
  outcome: >-
    It now books {/workloads/0/requests/cpu = 250m}, and may still burst to {/workloads/0/limits/cpu = 2} CPUs.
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
