name: limit-range-and-quota
title: LimitRange and quota
question: >-
  The container states no resources. How many of the 5 replicas does the API server let in?
choices:
  - ["0", "0"]
  - ["2", "2"]
  - ["5", "5"]
answer: "{/workloads/0/admission/admittedReplicas = 2}"
explanation: >-
  The LimitRange gives it a default limit, and with no `defaultRequest` that is its request too:
  {/workloads/0/requests/cpu = 500m}. The quota is then counted pod by pod, and holds
  {/workloads/0/admission/admittedReplicas = 2}.
change:
  task: >-
    Add a `defaultRequest` of 200m.
  from: "      default:"
  to: "      defaultRequest: { cpu: 200m }\n      default:"
  outcome: >-
    All {/workloads/0/admission/admittedReplicas = 5} get in, and leave no room for the extra pods of a rollout.
open: { view: quota }
manifest: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 5
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: app
  ---
  apiVersion: v1
  kind: LimitRange
  metadata: { name: defaults }
  spec:
    limits:
      - type: Container
        default: { cpu: 500m }
  ---
  apiVersion: v1
  kind: ResourceQuota
  metadata: { name: team }
  spec:
    hard: { requests.cpu: "1" }
