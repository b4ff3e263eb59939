# Remove a zone, and see what no longer fits.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 6
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: app
          image: example.com/shop
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 2Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  replicas: 2
  selector:
    matchLabels: { app: search }
  template:
    metadata:
      labels: { app: search }
    spec:
      containers:
        - name: app
          image: example.com/search
          resources:
            requests: { cpu: 1500m, memory: 6Gi }
            limits: { memory: 8Gi }
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
spec:
  selector:
    matchLabels: { app: logs }
  template:
    metadata:
      labels: { app: logs }
    spec:
      containers:
        - name: shipper
          image: example.com/logs
          resources:
            requests: { cpu: 200m, memory: 256Mi }
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels:
    kubernetes.io/hostname: node-a
    topology.kubernetes.io/zone: zone-a
status:
  allocatable: { cpu: 3920m, memory: 14Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels:
    kubernetes.io/hostname: node-b
    topology.kubernetes.io/zone: zone-b
status:
  allocatable: { cpu: 3920m, memory: 14Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels:
    kubernetes.io/hostname: node-c
    topology.kubernetes.io/zone: zone-c
status:
  allocatable: { cpu: 3920m, memory: 14Gi, pods: "110" }
