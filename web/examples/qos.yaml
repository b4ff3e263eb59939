# The database's requests equal its limits,
# and still the pod is not Guaranteed.
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  initContainers:
    - name: fix-permissions
      image: busybox
  containers:
    - name: postgres
      image: postgres
      resources:
        requests: { cpu: "2", memory: 4Gi }
        limits: { cpu: "2", memory: 4Gi }
