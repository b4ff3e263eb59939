"""What the workload controllers do: the rollout, placement, converge, apply and live suites.

No kubelet runs. Pods are marked Ready from here, and vanish as soon as they are deleted.
"""
