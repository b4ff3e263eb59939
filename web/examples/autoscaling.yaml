apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 3
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: app
          image: nginx
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 512Mi }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
---
NAME                   CPU(cores)   MEMORY(bytes)
web-6b7f9c5d4f-2xk8p   310m         180Mi
web-6b7f9c5d4f-9qm4t   280m         195Mi
web-6b7f9c5d4f-w7c2n   295m         170Mi
---
apiVersion: v1
kind: Node
metadata: { name: node-a }
status:
  allocatable: { cpu: 1930m, memory: 7Gi, pods: "29" }
