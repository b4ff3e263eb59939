apiVersion: v1
kind: Node
metadata:
  name: sample
status:
  capacity: { cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110" }
