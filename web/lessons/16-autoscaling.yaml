name: autoscaling
title: Autoscaling
question: >-
  Two pods each use 400m of CPU, and have a limit of 1 CPU. The autoscaler's target is 50% utilisation. How many
  replicas does it want?
choices:
  - ["2", "2"]
  - ["4", "4"]
  - ["7", "7"]
answer: "{/workloads/0/autoscaling/horizontal/desiredReplicas = 7}"
explanation: >-
  Utilisation is measured against the request, not the limit. Each pod requests
  {/workloads/0/autoscaling/horizontal/requestPerPod/cpu = 250m}, so it is at
  {/workloads/0/autoscaling/horizontal/metrics/0/utilization = 160}%. The autoscaler wants
  {/workloads/0/autoscaling/horizontal/desiredReplicas = 7} replicas, and scales to
  {/workloads/0/autoscaling/horizontal/nextReplicas = 4} in its first step.
change:
  task: >-
    Change the CPU request so that the autoscaler stays at 2 replicas.
  goal: "{/workloads/0/admission/admittedReplicas = 2} {/workloads/0/autoscaling/horizontal/desiredReplicas = 2}"
  from: "cpu: 250m"
  to: "cpu: 800m"
  outcome: >-
    Utilisation is now {/workloads/0/autoscaling/horizontal/metrics/0/utilization = 50}%, so the autoscaler stays at
    {/workloads/0/autoscaling/horizontal/desiredReplicas = 2} replicas.
open: { view: autoscalers }
manifest: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 2
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: app
            resources:
              requests: { cpu: 250m }
              limits: { cpu: "1" }
  ---
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: web }
  spec:
    scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
    maxReplicas: 10
    metrics:
      - type: Resource
        resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
  ---
  NAME                    CPU(cores)   MEMORY(bytes)
  web-6b7f9c5d4f-2xk8p    400m         90Mi
  web-6b7f9c5d4f-9qm4t    400m         90Mi
