//! A step in load, second by second: the HPA, Pending pods, the Cluster Autoscaler's nodes, and ready pods.

use super::amounts::scaled;
use super::behavior::HorizontalController;
use super::horizontal::{Horizontal, MetricStatus};
use super::node_group::NodeGroup;
use super::replica_calculator::{PodGroups, ReplicaCalculator};
use super::replica_room::{ReplicaRoom, Room};
use super::{CpuAndMemory, Simulation};
use crate::cgroup;
use crate::options::Load;
use crate::quantity::{CPU, MEMORY, Quantity};

/// The default of `--horizontal-pod-autoscaler-sync-period`.
const HPA_SYNC_SECONDS: u64 = 15;
/// The default of the Cluster Autoscaler's `--scan-interval`.
const SCAN_INTERVAL_SECONDS: u64 = 10;
/// The Cluster Autoscaler adds no node for a pod of lower priority.
pub const EXPENDABLE_PODS_PRIORITY_CUTOFF: i32 = -10;
/// The simulation stops after an hour.
const HORIZON_SECONDS: u64 = 3600;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StepEvent {
    LoadRises,
    Scales,
    NodesOrdered,
    NodesReady,
    PodsReady,
}

/// The pods just after an event.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Moment {
    pub seconds: u64,
    pub event: StepEvent,
    /// The nodes or pods that the event is about. For `scales`, the replicas that the HPA sets.
    pub count: u64,
    pub ready: u64,
    pub starting: u64,
    pub pending: u64,
}

pub struct LoadStep {
    pub moments: Vec<Moment>,
    pub verdict: StepVerdict,
    /// `None` if the Cluster Autoscaler would add no node for these pods.
    pub node_group: Option<NodeGroup>,
    pub new_nodes: u64,
    /// The pods that had to wait for a node.
    pub headroom_pods: u64,
    /// The requests of those pods together.
    pub headroom: CpuAndMemory,
}

/// How things stand at the end.
#[derive(Clone, Copy, Debug)]
pub enum StepVerdict {
    NoNewPods,
    AllReady {
        pods: u64,
        seconds: u64,
    },
    /// The HPA wants more replicas than the quota admits.
    OutOfQuota {
        wanted: u64,
        admitted: u64,
    },
    StayPending {
        pods: u64,
    },
    /// When the simulation stops, nodes or pods are still starting, or the HPA still wants more.
    Unfinished {
        ready: u64,
    },
}

/// Why a step in load cannot be simulated.
#[derive(Clone, Copy, Debug)]
pub enum NoLoadStep {
    /// The workload has no replicas, or the HPA has no metric that can be worked out.
    NothingToScale,
    NoNode,
}

impl LoadStep {
    pub fn new(simulation: Simulation<'_>, horizontal: &Horizontal<'_>, room: ReplicaRoom) -> Result<Self, NoLoadStep> {
        let pod = simulation.pod(horizontal.workload);
        let current = horizontal.current_replicas;
        let demand = Demand::new(simulation, horizontal).ok_or(NoLoadStep::NothingToScale)?;
        let mut node_group = NodeGroup::new(simulation, horizontal.workload);
        let room_on_nodes = match (room.on_nodes, &node_group) {
            (Some(on_nodes), _) => on_nodes.replicas(),
            (None, Some(group)) => group.room_on_nodes_for(current),
            (None, None) => return Err(NoLoadStep::NoNode),
        };
        if pod.priority < EXPENDABLE_PODS_PRIORITY_CUTOFF {
            node_group = None;
        }

        let mut cluster = Cluster {
            load: simulation.load(),
            demand,
            controller: HorizontalController::new(horizontal.autoscaler),
            max_replicas: horizontal.autoscaler.max_replicas.value.into(),
            room_in_quota: room.in_quota.map_or(u64::MAX, Room::replicas).max(current),
            replicas_per_node: node_group.as_ref().map_or(0, |group| group.replicas_per_node),
            replicas: current,
            recommendation: current,
            ready: current.min(room_on_nodes),
            room_on_nodes,
            new_nodes: 0,
            starting_nodes: Arrivals::default(),
            starting_pods: Arrivals::default(),
        };
        let moments = cluster.run();
        let headroom_pods = cluster.pods().saturating_sub(room_on_nodes);
        let headroom = CpuAndMemory {
            cpu: pod.requests.amount(CPU).times(headroom_pods),
            memory: pod.requests.amount(MEMORY).times(headroom_pods),
        };
        let verdict = if cluster.replicas > cluster.room_in_quota {
            StepVerdict::OutOfQuota { wanted: cluster.replicas, admitted: cluster.room_in_quota }
        } else {
            cluster.verdict(&moments)
        };
        Ok(Self { moments, verdict, node_group, new_nodes: cluster.new_nodes, headroom_pods, headroom })
    }

    /// The most pods that there are at any moment, in whatever state.
    pub fn peak_pods(&self) -> u64 {
        self.moments.iter().map(|moment| moment.ready + moment.starting + moment.pending).max().unwrap_or(0)
    }
}

/// The load after the step, as the metric that it drives sees it.
struct Demand {
    calculator: ReplicaCalculator,
    /// What all pods would use together, if they had no limit.
    total_milli: i128,
    /// The most that one pod can use.
    limit_milli: i128,
}

impl Demand {
    /// The step drives the first metric on CPU that can be worked out, or else the first on any resource.
    fn new(simulation: Simulation<'_>, horizontal: &Horizontal<'_>) -> Option<Self> {
        if horizontal.current_replicas == 0 {
            return None;
        }
        let working = horizontal.metrics.iter().filter(|metric| metric.status.is_ok());
        let metric = working.min_by_key(|metric| &*metric.spec.resource != CPU)?;
        let status = metric.status.as_ref().ok()?;
        let before_milli = usage_before_step(status, horizontal.current_replicas);
        let pod = simulation.pod(horizontal.workload);
        let limit = cgroup::enforcement(&simulation.host(None), pod, &metric.spec.resource).limit;
        Some(Self {
            calculator: status.calculator,
            total_milli: scaled(before_milli, simulation.load().step_percent.into(), 100),
            limit_milli: limit.map_or(i128::MAX, Quantity::milli_value),
        })
    }
}

/// What all replicas use together, in thousandths. Without a reading, each is taken to be at the target.
fn usage_before_step(status: &MetricStatus, replicas: u64) -> i128 {
    match status.current {
        Some(current) => scaled(current.pods.usage_milli, replicas.into(), current.pods.ready.into()),
        None => status.calculator.target_usage_milli().saturating_mul(replicas.into()),
    }
}

/// The workload and its nodes, as they change from second to second.
struct Cluster<'a> {
    load: &'a Load,
    demand: Demand,
    controller: HorizontalController<'a>,
    max_replicas: u64,
    room_in_quota: u64,
    /// It is 0 if no node would be added.
    replicas_per_node: u64,
    /// What the HPA has set.
    replicas: u64,
    /// What the metric last asked for.
    recommendation: u64,
    ready: u64,
    /// How many replicas the ready nodes hold.
    room_on_nodes: u64,
    new_nodes: u64,
    starting_nodes: Arrivals,
    starting_pods: Arrivals,
}

impl Cluster<'_> {
    fn run(&mut self) -> Vec<Moment> {
        // Before the step, the HPA recommended the replicas that there are. Its windows remember that.
        self.controller.sync(0, self.replicas, self.replicas);
        let mut moments = Vec::new();
        for now in 0..=HORIZON_SECONDS {
            // The actors take their turns in this order. Each returns the count for its event, or 0 if it had none.
            let events = [
                (StepEvent::LoadRises, if now == 0 { self.replicas } else { 0 }),
                (StepEvent::Scales, self.sync_hpa(now)),
                (StepEvent::NodesOrdered, self.order_nodes(now)),
                (StepEvent::NodesReady, self.join_nodes(now)),
                (StepEvent::PodsReady, self.start_pods(now)),
            ];
            for (event, count) in events {
                if count > 0 {
                    let (starting, pending) = (self.starting_pods.on_the_way(), self.pending());
                    moments.push(Moment { seconds: now, event, count, ready: self.ready, starting, pending });
                }
            }
        }
        moments
    }

    /// The replicas that the quota lets the controller create.
    fn pods(&self) -> u64 {
        self.replicas.min(self.room_in_quota)
    }

    fn pending(&self) -> u64 {
        self.pods().saturating_sub(self.room_on_nodes)
    }

    /// Returns the new number of replicas, or 0 if the HPA adds none. It never scales down in this model.
    fn sync_hpa(&mut self, now: u64) -> u64 {
        if !now.is_multiple_of(HPA_SYNC_SECONDS) || now < u64::from(self.load.metrics_seconds) {
            return 0;
        }
        let usage_milli = self.demand.total_milli.min(self.demand.limit_milli.saturating_mul(self.ready.into()));
        let pods =
            PodGroups { usage_milli, ready: self.ready, unready: self.pods() - self.ready, ..PodGroups::default() };
        self.recommendation = self.demand.calculator.propose(pods).max(self.replicas);
        let replicas = self.controller.sync(now, self.replicas, self.recommendation);
        if replicas <= self.replicas {
            return 0;
        }
        self.replicas = replicas;
        replicas
    }

    /// Returns how many nodes the Cluster Autoscaler orders.
    fn order_nodes(&mut self, now: u64) -> u64 {
        if !now.is_multiple_of(SCAN_INTERVAL_SECONDS) || self.replicas_per_node == 0 {
            return 0;
        }
        let room_on_the_way = self.starting_nodes.on_the_way() * self.replicas_per_node;
        let nodes = self.pending().saturating_sub(room_on_the_way).div_ceil(self.replicas_per_node);
        self.starting_nodes.expect(nodes, now + u64::from(self.load.node_seconds));
        self.new_nodes += nodes;
        nodes
    }

    /// Returns how many nodes become ready.
    fn join_nodes(&mut self, now: u64) -> u64 {
        let nodes = self.starting_nodes.take_arrived(now);
        self.room_on_nodes += nodes * self.replicas_per_node;
        nodes
    }

    /// Schedules the pods that there is room for, and returns how many pods become ready.
    fn start_pods(&mut self, now: u64) -> u64 {
        let scheduled = self.pods().min(self.room_on_nodes) - self.ready - self.starting_pods.on_the_way();
        self.starting_pods.expect(scheduled, now + u64::from(self.load.start_seconds));
        let started = self.starting_pods.take_arrived(now);
        self.ready += started;
        started
    }

    fn verdict(&self, moments: &[Moment]) -> StepVerdict {
        let Some(last) = moments.last().filter(|last| last.event != StepEvent::LoadRises) else {
            return StepVerdict::NoNewPods;
        };
        if self.pending() > 0 && self.replicas_per_node == 0 {
            return StepVerdict::StayPending { pods: self.pending() };
        }
        let wanted = self.recommendation.min(self.max_replicas).min(self.room_in_quota);
        if self.ready < wanted.max(self.pods()) {
            return StepVerdict::Unfinished { ready: self.ready };
        }
        StepVerdict::AllReady { pods: self.ready, seconds: last.seconds }
    }
}

/// Nodes or pods that are on their way.
#[derive(Default)]
struct Arrivals(Vec<Arrival>);

struct Arrival {
    count: u64,
    at_second: u64,
}

impl Arrivals {
    fn expect(&mut self, count: u64, at_second: u64) {
        if count > 0 {
            self.0.push(Arrival { count, at_second });
        }
    }

    fn on_the_way(&self) -> u64 {
        self.0.iter().map(|arrival| arrival.count).sum()
    }

    fn take_arrived(&mut self, now: u64) -> u64 {
        self.0.extract_if(.., |arrival| arrival.at_second <= now).map(|arrival| arrival.count).sum()
    }
}
