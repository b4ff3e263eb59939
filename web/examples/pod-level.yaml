# One budget for the whole pod, from Kubernetes 1.34.
apiVersion: v1
kind: Pod
metadata:
  name: notebook
spec:
  resources:
    requests: { cpu: "1", memory: 2Gi }
    limits: { cpu: "2", memory: 2Gi }
  containers:
    - name: kernel
      image: example.com/kernel
      resources:
        requests: { cpu: 500m, memory: 1Gi }
    - name: editor
      image: example.com/editor
