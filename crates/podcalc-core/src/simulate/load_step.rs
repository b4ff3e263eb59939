//! A step in load, second by second: the HPA, Pending pods, the Cluster Autoscaler's nodes, and ready pods.

use super::behavior::Controller;
use super::horizontal::{Horizontal, MOST_TRIED, Reading};
use super::{Simulation, scaled};
use crate::cgroup;
use crate::ids::{Id, WorkloadId};
use crate::model::WorkloadKind;
use crate::node::Node;
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::scheduler::{NodeInfo, PlacedBy, Scheduler};
use crate::workload::daemon_set;

const HPA_SYNC_SECONDS: u64 = 15;
const SCAN_SECONDS: u64 = 10;
/// The Cluster Autoscaler adds no node for a pod of lower priority.
const EXPENDABLE_BELOW: i32 = -10;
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
    /// What new nodes are copies of, and how many replicas each holds. `None` if no node would be added.
    pub template: Option<(String, u64)>,
    pub new_nodes: u64,
    /// The pods that had to wait for a node.
    pub headroom_pods: u64,
    /// Their CPU and memory requests together.
    pub headroom: [Quantity; 2],
}

/// Things that are on their way, by the second at which they arrive.
#[derive(Default)]
struct Arrivals(Vec<(u64, u64)>);

impl Arrivals {
    fn waiting(&self) -> u64 {
        self.0.iter().map(|(_, count)| count).sum()
    }

    fn take(&mut self, now: u64) -> u64 {
        self.0.extract_if(.., |(time, _)| *time <= now).map(|(_, count)| count).sum()
    }
}

impl Simulation<'_> {
    /// `None` without a working metric, or without any node.
    pub fn load_step(self, workload: WorkloadId, horizontal: &Horizontal<'_>) -> Option<LoadStep> {
        let (pod, load, current) = (self.pod(workload), self.load(), horizontal.current);
        let working = horizontal.metrics.iter().filter_map(|(metric, working)| Some((metric, working.as_ref().ok()?)));
        let (metric, working) = working.min_by_key(|(metric, _)| &*metric.resource != CPU).filter(|_| current > 0)?;
        let template = self.template(workload);
        let filled = || template.as_ref().map(|(_, each)| current.div_ceil(*each) * each);
        let room = horizontal.nodes_hold.or_else(filled)?;
        let template = template.filter(|_| pod.priority >= EXPENDABLE_BELOW);
        let each_node = template.as_ref().map_or(0, |(_, each)| *each);

        let before = match working.reading {
            Some((reading, _)) => scaled(reading.usage, current.into(), reading.ready.into()),
            None => working.calculator.at_target().saturating_mul(current.into()),
        };
        let after = scaled(before, load.step_percent.into(), 100);
        let limit =
            cgroup::enforcement(&self.host(None), pod, &metric.resource).limit.map_or(i128::MAX, Quantity::milli);
        let most_pods = horizontal.quota_holds.unwrap_or(u64::MAX).max(current);

        let (mut controller, mut moments) = (Controller::new(horizontal.autoscaler), Vec::new());
        let (mut nodes, mut starting) = (Arrivals::default(), Arrivals::default());
        let (mut replicas, mut ready, mut slots, mut new_nodes) = (current, current.min(room), room, 0);
        // It has been content with the present number for as long as it remembers.
        controller.step(0, current, current);
        for now in 0..=HORIZON_SECONDS {
            let mut events = Vec::from_iter((now == 0).then_some((StepEvent::LoadRises, replicas)));
            if now % HPA_SYNC_SECONDS == 0 && now >= load.metrics_seconds.into() {
                let usage = after.min(limit.saturating_mul(ready.into()));
                let reading = Reading { usage, ready, unready: replicas.min(most_pods) - ready, missing: 0 };
                let next = controller.step(now, replicas, working.calculator.propose(reading).max(replicas));
                events.extend((next > replicas).then_some((StepEvent::Scales, next)));
                replicas = replicas.max(next);
            }
            let pods = replicas.min(most_pods);
            let unprovided = pods.saturating_sub(slots + nodes.waiting() * each_node);
            if now % SCAN_SECONDS == 0 && unprovided > 0 && each_node > 0 {
                let ordered = unprovided.div_ceil(each_node);
                nodes.0.push((now + u64::from(load.node_seconds), ordered));
                new_nodes += ordered;
                events.push((StepEvent::NodesOrdered, ordered));
            }
            let arrived = nodes.take(now);
            slots += arrived * each_node;
            events.extend((arrived > 0).then_some((StepEvent::NodesReady, arrived)));
            let scheduled = pods.min(slots) - ready - starting.waiting();
            starting.0.extend((scheduled > 0).then_some((now + u64::from(load.start_seconds), scheduled)));
            let started = starting.take(now);
            ready += started;
            events.extend((started > 0).then_some((StepEvent::PodsReady, started)));

            let (starting, pending) = (starting.waiting(), pods.saturating_sub(slots));
            let moment = |(event, count)| Moment { seconds: now, event, count, ready, starting, pending };
            moments.extend(events.into_iter().map(moment));
        }
        let headroom_pods = replicas.min(most_pods).saturating_sub(room);
        let headroom = [CPU, MEMORY].map(|resource| pod.requests.amount(resource).times(headroom_pods));
        Some(LoadStep { moments, template, new_nodes, headroom_pods, headroom })
    }

    /// The scenario's new node, or else the first pasted node of which an empty copy would take the pod.
    fn template(self, workload: WorkloadId) -> Option<(String, u64)> {
        let holds = |node: &Node, seed: &dyn Fn(Scheduler<'_>, &mut [NodeInfo])| {
            let scheduler =
                Scheduler { nodes: std::slice::from_ref(node), topologies: &Default::default(), ..self.scheduler };
            let mut infos = [NodeInfo::default()];
            seed(scheduler, &mut infos);
            Some(scheduler.place_replicas(workload, MOST_TRIED, &mut infos)).filter(|count| *count > 0)
        };
        if let Some(node_template) = self.node_template {
            let slicing = self.scheduler.inventory.time_slicing.as_deref();
            let node = Node::new(node_template.nodes(1).first()?, self.kubelet, slicing);
            let each = holds(&node, &|scheduler, infos| {
                let is_daemon_set = |index: &WorkloadId| self.pod(*index).workload.kind == WorkloadKind::DaemonSet;
                for index in WorkloadId::all(scheduler.pods.len()).filter(is_daemon_set) {
                    let eligible = daemon_set::nodes(&self.pod(index).workload, [&*node.written].into_iter());
                    scheduler.place_on_each(index, &eligible.collect::<Vec<_>>(), infos);
                }
            });
            return Some((node_template.name(), each?));
        }
        self.scheduler.nodes.iter().zip(&self.placement.before).find_map(|(node, info)| {
            let each = holds(node, &|scheduler, infos| {
                for holding in &info.holdings {
                    if holding.placed_by == PlacedBy::DaemonSet || scheduler.runs_on_every_node(self.pod(holding.pod)) {
                        infos[0].add(*holding, scheduler);
                    }
                }
            });
            Some((node.name().to_string(), each?))
        })
    }
}
