# Paste your own, or change a number.
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  runtimeClassName: sandbox
  initContainers:
    - name: proxy
      image: envoyproxy/envoy
      restartPolicy: Always
      resources:
        requests:
          cpu: 100m
          memory: 64Mi
        limits:
          cpu: 500m
          memory: 128Mi
  containers:
    - name: app
      image: nginx
      resources:
        requests:
          cpu: 500m
          memory: 512Mi
        limits:
          cpu: "2"
          memory: 1Gi
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: kata
overhead:
  podFixed: { cpu: 250m, memory: 128Mi }
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
status:
  capacity: { cpu: "4", memory: 8Gi }
