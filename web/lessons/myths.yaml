- title: "BestEffort pods are always evicted first."
  answer: >-
    The kubelet takes pods that are over their request, by priority and then by how far over they are.
  name: evicted-by-class
  explanation: >-
    Here `{/nodes/0/evictionOrder/0 = default/cache}` goes first, and the BestEffort
    `{/nodes/0/evictionOrder/2 = default/batch}` last.
  open: { view: memory }
  manifest: &pressure |
    NAME                    CPU(cores)   MEMORY(bytes)
    cache                   100m         4400Mi
    web                     100m         300Mi
    batch                   100m         50Mi
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: cache }
    spec:
      containers:
        - name: redis
          image: redis
          resources:
            requests: { memory: 4000Mi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 100Mi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: batch }
    spec:
      containers:
        - name: job
          image: job
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 5Gi, pods: "110" }

- title: "A pod at 300% of its request is evicted before one at 110%."
  answer: >-
    The excess is counted in bytes.
  name: evicted-by-ratio
  explanation: >-
    `{/nodes/0/evictionOrder/0 = default/cache}`, at 110%, goes before `{/nodes/0/evictionOrder/1 = default/web}`,
    at 300%.
  open: { view: memory }
  manifest: *pressure

- title: "Eviction is graceful, and always comes before an OOM kill."
  answer: >-
    A hard eviction allows one second. The kubelet looks every ten seconds, so a quick spike meets the kernel
    first.

- title: "An overcommitted node ends up evicting."
  answer: >-
    A shortage of CPU only slows pods down.
  name: cpu-evicts
  explanation: >-
    These {/workloads/0/placement/placed = 4} pods may use four times the node's CPUs. With all of them busy, each
    gets {/load/nodes/0/contention/0/cpu = 1} CPU and keeps running.
  options: { scenario: { load: {} } }
  open: { view: cpu }
  manifest: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 4
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - name: app
              image: app
              resources:
                requests: { cpu: "1", memory: 1Gi }
                limits: { cpu: "4", memory: 1Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "If the requests fit the node, the pods are safe."
  answer: >-
    Pods may use more than they request, all at once.
  name: requests-are-safe
  explanation: >-
    All {/workloads/0/placement/placed = 4} pods fit, yet eviction begins when they are
    {/load/nodes/0/burstPercent = 33}% of the way from request to limit.
  options: { scenario: { load: {} } }
  open: { view: memory }
  manifest: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 4
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - name: app
              image: app
              resources:
                requests: { memory: 2Gi }
                limits: { memory: 8Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "A pod requests the larger of its running containers and its largest init container."
  answer: >-
    An init container also counts the sidecars that started before it, and pod-level values replace the whole sum.
  name: larger-of-two
  explanation: >-
    That rule gives 500m here, and the pod requests {/workloads/0/requests/cpu = 700m}.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      initContainers:
        - name: proxy
          image: proxy
          restartPolicy: Always
          resources:
            requests: { cpu: 200m }
        - name: migrate
          image: migrate
          resources:
            requests: { cpu: 500m }
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m }

- title: "Limits add up just as requests do."
  answer: >-
    A missing limit adds nothing, so the total can be less than the request.
  name: limits-add-up
  explanation: >-
    This pod requests {/workloads/0/requests/cpu = 1250m}, and its limit comes to
    {/workloads/0/limits/cpu = 750m}.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      runtimeClassName: sandbox
      initContainers:
        - name: setup
          image: setup
          resources:
            requests: { cpu: "1" }
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: 500m }
    ---
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: { name: sandbox }
    handler: kata
    overhead:
      podFixed: { cpu: 250m }

- title: "A pod's limit is only a figure for quota."
  answer: >-
    The pod has a cgroup of its own, which enforces it.
  name: pod-limit
  explanation: >-
    Its `cpu.max` is `{/workloads/0/cgroup/files/cpu.max = 60000 100000}` and its `memory.max` is
    `{/workloads/0/cgroup/files/memory.max = 335544320}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: 500m, memory: 256Mi }
        - name: logs
          image: logs
          resources:
            limits: { cpu: 100m, memory: 64Mi }

- title: "A pod's `memory.max` is the sum of its containers' limits."
  answer: >-
    One container without a limit, even an init container, leaves the pod without one.
  name: memory-max
  explanation: >-
    The limits add up to {/workloads/0/limits/memory = 256Mi}, and `memory.max` is
    `{/workloads/0/cgroup/files/memory.max = max}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      initContainers:
        - name: setup
          image: setup
      containers:
        - name: app
          image: app
          resources:
            limits: { memory: 256Mi }

- title: "CPU shares are rounded up."
  answer: >-
    They are rounded down.
  name: shares-round
  explanation: >-
    100m comes to 102.4 shares, and `cpu.shares` holds {/workloads/0/containers/0/cgroup/files/cpu.shares = 102}.
  options: { cgroup: v1 }
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m }

- title: "The kubelet turns a container's shares into its `cpu.weight`."
  answer: >-
    The OCI runtime does that for containers, and newer runtimes use another formula.
  name: who-converts
  explanation: >-
    From the same request, the kubelet gives the pod {/workloads/0/cgroup/files/cpu.weight = 39} and the runtime
    gives its container {/workloads/0/containers/0/cgroup/files/cpu.weight = 100}.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "1" }

- title: "Guaranteed pods live in `kubepods-guaranteed.slice`."
  answer: >-
    There is no such slice.
  name: guaranteed-slice
  explanation: >-
    This {/workloads/0/qosClass = Guaranteed} pod is at
    `{/workloads/0/cgroup/path = /kubepods.slice/kubepods-pod<uid>.slice}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: db }
    spec:
      containers:
        - name: postgres
          image: postgres
          resources:
            limits: { cpu: "1", memory: 1Gi }

- title: "systemd creates `kubepods.slice`, next to a `kubelet.slice`."
  answer: >-
    The kubelet creates it. Where the kubelet itself runs depends on the distribution.

- title: "Any request lifts a pod out of BestEffort."
  answer: >-
    Only CPU and memory do.
  name: any-request
  explanation: >-
    This pod requests a GPU and disk, and is {/workloads/0/qosClass = BestEffort}.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: train }
    spec:
      containers:
        - name: torch
          image: torch
          resources:
            requests: { ephemeral-storage: 1Gi }
            limits: { nvidia.com/gpu: 1 }

- title: "A request of 0 makes a pod BestEffort."
  answer: >-
    A limit counts too.
  name: zero-request
  explanation: >-
    This pod is {/workloads/0/qosClass = Burstable}.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "0", memory: "0" }
            limits: { cpu: "1", memory: 1Gi }

- title: "Burstable means that a request is below its limit."
  answer: >-
    It is the class of every pod that is neither of the other two.
  name: burstable-means
  explanation: >-
    The one request here equals its limit, and the pod is {/workloads/0/qosClass = Burstable} for want of CPU.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 1Gi }
            limits: { memory: 1Gi }

- title: "Guaranteed needs both requests and limits written on every container."
  answer: >-
    Limits are enough, and so are values on the pod.
  name: limits-alone
  explanation: >-
    This pod states no request, and is {/workloads/0/qosClass = Guaranteed}.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: 500m, memory: 1Gi }

- title: "Limits never affect scheduling, and a LimitRange's `defaultRequest` fills any missing request."
  answer: >-
    A missing request copies the limit before any LimitRange is asked.
  name: default-request
  explanation: >-
    The scheduler books {/workloads/0/requests/cpu = 2} CPUs for this pod.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: "2" }
    ---
    apiVersion: v1
    kind: LimitRange
    metadata: { name: defaults }
    spec:
      limits:
        - type: Container
          defaultRequest: { cpu: 100m }

- title: "Requests do nothing once a pod runs."
  answer: >-
    They set its share of a busy CPU, its OOM score and its turn for eviction.
  name: requests-at-run-time
  explanation: >-
    With both pods busy, one gets {/load/nodes/0/contention/0/cpu = 1013m} and the other
    {/load/nodes/0/contention/1/cpu = 2987m}.
  options: { scenario: { load: {} } }
  open: { view: cpu }
  manifest: &busy |
    apiVersion: v1
    kind: Pod
    metadata: { name: small }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 500m }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: large }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 1500m }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "A low request makes a pod hard to schedule, and a high limit stops its bursts."
  answer: >-
    It is high requests that are hard to place, and low limits that throttle.
  name: low-request
  explanation: >-
    With a limit of {/workloads/0/limits/cpu = 16} CPUs, this pod fits the {/nodes/0/allocatable/cpu = 4} of
    `{/workloads/0/fit/best/0 = node-a}`.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 10m }
            limits: { cpu: "16" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "The kubelet enforces limits, and kills at once at the memory limit."
  answer: >-
    The kernel enforces them, and tries to reclaim memory before it kills.

- title: "The kubelet reports an OOM kill as an `OOMKilling` event."
  answer: >-
    It sends none. Look for `OOMKilled` in the container's last state.

- title: "Throttling figures are in `/sys/fs/cgroup/cpu/cpu.stat`."
  answer: >-
    That is the path on cgroup v1. On v2 a container reads `/sys/fs/cgroup/cpu.stat`.

- title: "MemoryQoS sets `memory.high` to the limit."
  answer: >-
    It lies between the request and the limit.
  name: memory-high
  explanation: >-
    Here `memory.high` is `{/workloads/0/containers/0/cgroup/files/memory.high = 1048576000}` and `memory.max` is
    `{/workloads/0/containers/0/cgroup/files/memory.max = 1153433600}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 100Mi }
            limits: { memory: 1100Mi }
    ---
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    featureGates: { MemoryQoS: true }
    memoryThrottlingFactor: 0.9

- title: "A request of 2 CPUs never fits a node with 2 cores."
  answer: >-
    What counts is allocatable, and a request that equals it fits.
  name: equal-fits
  explanation: >-
    This node reserves nothing, so it offers {/nodes/0/allocatable/cpu = 2} CPUs and
    {/workloads/0/placement/placed = 1} pod is placed.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "2" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "2", memory: 4Gi, pods: "110" }

- title: "The scheduler picks the node that fits most tightly."
  answer: >-
    By default it prefers the emptiest.
  name: tightest-node
  explanation: >-
    This pod goes to `{/workloads/0/fit/best/0 = roomy}`.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "1", memory: 2Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: snug }
    status:
      allocatable: { cpu: "2", memory: 4Gi, pods: "110" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: roomy }
    status:
      allocatable: { cpu: "16", memory: 32Gi, pods: "110" }

- title: "The scheduler always spreads pods across zones."
  answer: >-
    By default it spreads only the pods of a controller or a Service, and only as a preference.
  name: always-spreads
  explanation: >-
    This bare pod joins its twin on `{/workloads/0/fit/best/0 = east}`.
  open: { view: fit, workload: 0 }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web-2, labels: { app: web } }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m, memory: 128Mi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: web-1, labels: { app: web } }
    spec:
      nodeName: east
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m, memory: 128Mi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: east, labels: { topology.kubernetes.io/zone: east } }
    status:
      allocatable: { cpu: "16", memory: 32Gi, pods: "110" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: west, labels: { topology.kubernetes.io/zone: west } }
    status:
      allocatable: { cpu: "2", memory: 4Gi, pods: "110" }

- title: "Reserved CPU is kept from pods."
  answer: >-
    By default it only lowers what is allocatable, and the weight of pods against system services.
  name: reserved-cpu
  explanation: >-
    With {/nodes/0/allocatable/cpu = 3} CPUs allocatable and the system idle, this pod can use
    {/load/nodes/0/contention/0/cpu = 4}.
  options: { scenario: { load: {} } }
  open: { view: cpu }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 500m }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "4", memory: 16Gi, pods: "110" }
    ---
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    kubeReserved: { cpu: "1" }

- title: "Allocatable memory is capacity less two reservations and the eviction threshold."
  answer: >-
    Huge pages come off too.
  name: huge-pages
  explanation: >-
    This node reserves nothing, and {/nodes/0/allocatable/memory = 2972Mi} of its {/nodes/0/capacity/memory = 4Gi}
    is allocatable.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 3Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "2", memory: 4Gi, hugepages-2Mi: 1Gi, pods: "110" }

- title: "`kubectl describe node` shows what is really requested."
  answer: >-
    Before 1.36, kubectl leaves pod-level resources out.
  name: describe-node
  explanation: >-
    kubectl 1.34 prints 0 for this pod, and the scheduler counts {/nodes/0/requests/cpu = 1500m}.
  options: { kubernetes: "1.34" }
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      nodeName: node-a
      resources:
        limits: { cpu: 1500m, memory: 1Gi }
      containers:
        - name: app
          image: app
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "The OOM killer always takes BestEffort pods first."
  answer: >-
    A Burstable container that is well over its request scores higher.
  name: oom-by-class
  explanation: >-
    `{/load/nodes/0/oomOrder/0/pod = default/cache}` scores {/load/nodes/0/oomOrder/0/badness = 4456182}, and the
    BestEffort `{/load/nodes/0/oomOrder/1/pod = default/batch}` {/load/nodes/0/oomOrder/1/badness = 4219600}.
  open: { view: memory }
  manifest: |
    NAME                    CPU(cores)   MEMORY(bytes)
    cache                   100m         3072Mi
    batch                   100m         100Mi
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: cache }
    spec:
      containers:
        - name: redis
          image: redis
          resources:
            requests: { memory: 2Gi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: batch }
    spec:
      containers:
        - name: job
          image: job
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "A quota only caps totals."
  answer: >-
    It also refuses any pod that lacks a CPU or memory value which it tracks.
  name: quota-requires
  explanation: >-
    This quota is empty, and admits {/workloads/0/admission/admittedReplicas = 0} pods.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m }
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: { name: team }
    spec:
      hard: { limits.memory: 100Gi }

- title: "An 80GB A100 offers the MIG profiles `1g.5gb` to `7g.40gb`."
  answer: >-
    Those belong to the 40GB card. The larger card's run from `1g.10gb` to `7g.80gb`.

- title: "A GPU needs both a request and a limit."
  answer: >-
    A limit is enough. A request without one is refused.
  name: gpu-request
  explanation: >-
    The API server lets in {/workloads/0/admission/admittedReplicas = 1} of the first pod, and
    {/workloads/1/admission/admittedReplicas = 0} of the second.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: limit-only }
    spec:
      containers:
        - name: torch
          image: torch
          resources:
            limits: { nvidia.com/gpu: 1 }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: request-only }
    spec:
      containers:
        - name: torch
          image: torch
          resources:
            requests: { nvidia.com/gpu: 1 }

- title: "The VerticalPodAutoscaler's `Auto` mode is the one to use, and changes only requests."
  answer: >-
    `Auto` is deprecated in favour of `Recreate`, and limits grow in step with requests.
  name: vpa-limits
  explanation: >-
    This request goes to {/workloads/0/autoscaling/vertical/result/containers/0/requests/cpu = 400m}, and its
    limit to {/workloads/0/autoscaling/vertical/result/containers/0/limits/cpu = 1200m}.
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
                requests: { cpu: 100m }
                limits: { cpu: 300m }
    ---
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: { name: web }
    spec:
      targetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
      updatePolicy: { updateMode: Auto }
    status:
      recommendation:
        containerRecommendations:
          - containerName: app
            target: { cpu: 400m }
