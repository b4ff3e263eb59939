# A sidecar adds to every init container after it.
# Move proxy below migrate, and the CPU request falls.
apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  initContainers:
    - name: proxy
      image: envoyproxy/envoy
      restartPolicy: Always
      resources:
        requests: { cpu: 200m, memory: 128Mi }
        limits: { memory: 128Mi }
    - name: migrate
      image: flyway/flyway
      resources:
        requests: { cpu: 500m, memory: 256Mi }
        limits: { memory: 256Mi }
  containers:
    - name: app
      image: example.com/api
      resources:
        requests: { cpu: 400m, memory: 512Mi }
        limits: { memory: 1Gi }
